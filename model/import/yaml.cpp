#include "model/import/yaml.h"

#include <algorithm>
#include <ranges>

#include "dsp/base/index.h"
#include "dsp/os/file.h"

namespace unbraid {
namespace {

constexpr Index kMaxYamlBytes = 64 << 10;
constexpr int kMaxYamlMerges = 64;

// Assigning to a YAML::Node changes the document, so these are only ever constructed.
struct YamlEntry {
  const YAML::Node key;
  const YAML::Node value;
};

/// Appends the entries of `node`, those that win last.
void collect_entries(const YAML::Node& node, int& merges, std::vector<YamlEntry>& entries) {
  if (++merges > kMaxYamlMerges)
    throw Error(concat("a section is past the limit of ", kMaxYamlMerges, " merges"));
  if (node.IsSequence()) {
    for (std::size_t index = node.size(); index > 0; --index)
      collect_entries(node[index - 1], merges, entries);
  }
  if (!node.IsMap()) return;
  for (const auto& entry : node) {
    if (entry.first.Scalar() == "<<") collect_entries(entry.second, merges, entries);
  }
  for (const auto& entry : node) {
    if (entry.first.Scalar() != "<<") entries.push_back({entry.first, entry.second});
  }
}

std::vector<YamlEntry> entries_of(const YAML::Node& node) {
  std::vector<YamlEntry> entries;
  int merges = 0;
  if (node.IsMap()) collect_entries(node, merges, entries);
  return entries;
}

/// What is left of a key without its case, and without whatever an editor may have put around it.
std::string bare_key(std::string_view key) {
  std::string bare = lower_case(key);
  std::erase_if(bare,
                [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
  return bare;
}

/// yaml-cpp does not know the lone carriage return as a line's end, and would let a comment run past it.
void mend_line_ends(std::string& text) {
  if (text.find('\0') != std::string::npos) return;  // UTF-16
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '\r' && text[index + 1] != '\n') text[index] = '\n';
  }
}

/// The parser's own words do not tell a user what an editor or a web page has done to the text.
std::string cause_of(const YAML::Exception& error, std::string_view text) {
  if (error.msg == YAML::ErrorMsg::BAD_FILE) return "nested too deeply";  // its guard against recursion
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  std::string cause = printable(error.msg);
  if (has("\n\t")) cause += "; indent with spaces, not tabs";
  if (has("\u00a0")) cause += "; replace its no-break spaces with plain ones";
  if (has("```")) cause += "; remove the lines of backticks";
  return cause;
}

YAML::Node parse_yaml(std::string text) {
  mend_line_ends(text);
  try {
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    throw Error(concat("line ", error.mark.line + 1, ": ", cause_of(error, text)));
  }
}

}  // namespace

Yaml::Yaml(std::string text) : root_(parse_yaml(std::move(text))) {
  // A line that is indented with no-break spaces would leave its section without a word.
  for (const YamlEntry& entry : entries_of(root_)) {
    const std::string& key = entry.key.Scalar();
    if (!key.empty() && static_cast<unsigned char>(key.front()) >= 0x80)
      throw error_at(entry.key, "it starts with a character that is neither a letter nor a plain space");
  }
}

Yaml Yaml::from_file(const std::filesystem::path& path) {
  std::string text = read_file(path, kMaxYamlBytes);
  return naming_file(path, [&] { return Yaml(std::move(text)); });
}

Error Yaml::error_at(const YAML::Node& node, std::string_view cause) {
  return Error(concat("line ", node.Mark().line + 1, ": ", cause));
}

std::optional<YAML::Node> Yaml::find(std::string_view path) const {
  const std::size_t dot = path.rfind('.');
  const std::optional<YAML::Node> section = dot == std::string_view::npos ? root_ : find(path.substr(0, dot));
  if (!section) return std::nullopt;
  if (dot != std::string_view::npos && !section->IsMap())
    throw error_at(*section, concat(path.substr(0, dot), " should be a section of settings"));
  const std::string_view key = path.substr(dot + 1);
  const std::vector<YamlEntry> entries = entries_of(*section);
  for (const YamlEntry& entry : std::views::reverse(entries)) {
    if (entry.key.Scalar() != key) continue;
    if (entry.value.IsNull()) return std::nullopt;
    return entry.value;
  }
  for (const YamlEntry& entry : entries) {
    if (bare_key(entry.key.Scalar()) == bare_key(key))
      throw error_at(entry.key, concat('"', printable(entry.key.Scalar()), "\" should be spelt ", key));
  }
  return std::nullopt;
}

std::vector<std::string> Yaml::keys(std::string_view section) const {
  std::vector<std::string> names;
  for (const YamlEntry& entry : entries_of(find(section).value_or(YAML::Node())))
    names.push_back(entry.key.Scalar());
  return names;
}

void Yaml::refuse_other_keys(std::string_view section, const std::vector<std::string_view>& known) const {
  for (const YamlEntry& entry : entries_of(find(section).value_or(YAML::Node()))) {
    const std::string& key = entry.key.Scalar();
    if (std::ranges::find(known, key) != known.end()) continue;
    throw error_at(entry.key,
                   concat(section, '.', printable(key), " belongs to a variant that is not supported"));
  }
}

}  // namespace unbraid
