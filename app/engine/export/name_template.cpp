#include "app/engine/export/name_template.h"

#include <algorithm>
#include <utility>

#include "app/engine/export/unicode.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

using Component = std::vector<NameTemplate::Piece>;

Error template_error(std::string_view text, std::string_view fault) {
  constexpr std::size_t kShownBytes = 80;
  return Error(concat("the name template '", printable(text.substr(0, kShownBytes)), "' ", fault),
               Error::Kind::usage);
}

bool is_only(const Component& component, const std::string& text) {
  return component == Component{text};
}

void append_literal(Component& component, char byte) {
  if (component.empty() || !std::holds_alternative<std::string>(component.back())) component.emplace_back("");
  std::get<std::string>(component.back()) += byte;
}

Component parse_component(std::string_view rest, std::string_view whole) {
  Component component;
  while (!rest.empty()) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (doubled || (rest[0] != '{' && rest[0] != '}')) {
      append_literal(component, rest[0]);
      rest.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == 0 || close == std::string_view::npos)
      throw template_error(whole, "has a brace with no partner");
    const auto* const field = std::ranges::find(kNameFields, rest.substr(1, close - 1));
    if (field == kNameFields.end()) {
      throw template_error(whole,
                           concat("has an unknown field; the fields are {", join(kNameFields, "}, {"), "}"));
    }
    component.emplace_back(static_cast<NameField>(field - kNameFields.begin()));
    rest.remove_prefix(close + 1);
  }
  return component;
}

/// A file's own name is kept as far as can be, since scripts look for it. A tag also loses what Windows and
/// the USB sticks of DJ players forbid, and what would hide the file.
std::string safe_value(NameField field, std::string value) {
  const bool from_tag =
      field >= NameField::title || field == NameField::stem;  // which may be a singer's name
  const std::string_view forbidden = from_tag ? "/\\:*?\"<>|\x7f" : "/\x7f";
  for (std::size_t at = 0; at < value.size(); ++at) {
    const auto byte = static_cast<unsigned char>(value[at]);
    const bool c1_control = byte == 0xc2 && (value[at + 1] & 0xe0) == 0x80;
    const std::string three = value.substr(at, 3);
    const bool moves_text = byte == 0xe2 && valid_utf8(three, '_') == three && printable(three) != three;
    if (moves_text || c1_control || byte < 0x20 || forbidden.find(value[at]) != std::string_view::npos) {
      value.replace(at, moves_text ? 3 : c1_control ? 2 : 1, "_");
    }
  }
  if (from_tag) {
    value.erase(value.find_last_not_of(' ') + 1);
    value.erase(0, value.find_first_not_of(' '));
    if (value.starts_with('.')) value[0] = '_';
  }
  return value;
}

/// Cuts characters off the longest text until all fit in `room` bytes. The short ones, such as the stem and
/// the extension, stay whole.
void shorten(std::vector<std::string>& texts, std::size_t room) {
  for (std::string& text : texts) text.resize(std::min(text.size(), room + 1));
  while (join(texts, "").size() > room) {
    std::string& longest =
        *std::ranges::max_element(texts, {}, [](const std::string& text) { return text.size(); });
    for (bool inside_character = true; inside_character && !longest.empty(); longest.pop_back()) {
      inside_character = (longest.back() & 0xc0) == 0x80;
    }
  }
}

}  // namespace

bool NameTemplate::uses(NameField field) const {
  return std::ranges::any_of(components, [field](const Component& component) {
    return std::ranges::find(component, Piece(field)) != component.end();
  });
}

bool NameTemplate::uses_tags() const {
  for (auto field = static_cast<std::size_t>(NameField::title); field < kNameFields.size(); ++field) {
    if (uses(static_cast<NameField>(field))) return true;
  }
  return false;
}

std::filesystem::path NameTemplate::expand(const NameValues& values, int number) const {
  const Piece numbered_piece = uses(NameField::track) ? NameField::track : NameField::title;
  std::string suffix = number > 1 ? concat(" (", number, ")") : "";
  std::filesystem::path path;
  for (const Component& component : components) {
    std::vector<std::string> texts;
    for (const Piece& piece : component) {
      const NameField* const field = std::get_if<NameField>(&piece);
      if (field == nullptr) {
        texts.push_back(std::get<std::string>(piece));
      } else {
        texts.push_back(values.contains(*field) ? safe_value(*field, values.at(*field)) : "");
      }
    }
    const auto numbered = std::ranges::find(component, numbered_piece);
    const bool takes_suffix = numbered != component.end() || &component == &components.back();
    shorten(texts, kMaxNameBytes - (takes_suffix ? suffix.size() : 0));
    if (numbered != component.end()) texts[numbered - component.begin()] += std::exchange(suffix, "");
    std::string name = join(texts, "");
    if (takes_suffix) {
      // With no track or title to follow, the number goes before the extension.
      const std::string ending = "." + (values.contains(NameField::ext) ? values.at(NameField::ext) : "");
      name.insert(
          name.ends_with(ending) ? name.size() - ending.size() : std::min(name.rfind('.'), name.size()),
          std::exchange(suffix, ""));
    }
    path /= name.empty() || name == "." || name == ".." ? "_" : name;
  }
  return path;
}

NameTemplate parse_name_template(std::string_view text) {
  if (text.size() > kMaxTemplateBytes) {
    throw template_error(text, concat("is longer than the limit of ", kMaxTemplateBytes, " bytes"));
  }
  if (printable(text) != text) throw template_error(text, "is not plain UTF-8 text");
  if (text.starts_with('/')) throw template_error(text, "must be relative to the output folder");
  NameTemplate parsed;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('/', start), text.size());
    Component component = parse_component(text.substr(start, end - start), text);
    if (is_only(component, "..")) throw template_error(text, "must not leave the output folder");
    if (!component.empty() && !is_only(component, ".")) {
      parsed.components.push_back(std::move(component));
    } else if (end == text.size()) {
      throw template_error(text, "must end in a file's name");
    }
    start = end + 1;
  }
  return parsed;
}

}  // namespace unbraid
