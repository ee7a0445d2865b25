#include "dsp/mix/presets.h"

#include <charconv>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr float kGuideVocalDb = -12;

std::string_view without_spaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

/// `text` is in lower case.
std::optional<Strip> parse_level(std::string_view text) {
  if (text == "off" || text == "mute" || text == "-inf") return Strip{.mute = true};
  if (text.ends_with("db")) text = without_spaces(text.substr(0, text.size() - 2));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Strip strip;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), strip.gain_db);
  return failure == std::errc{} && end == text.data() + text.size() ? std::optional(strip) : std::nullopt;
}

Strips parse_levels(std::string_view text, const StemLayout& stems) {
  Arrangement arrangement;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    const std::size_t equals = std::min(item.find('='), item.size());
    const std::string_view name = without_spaces(item.substr(0, equals));
    const std::string& stem = stems.at(name).id;
    const auto strip = parse_level(without_spaces(item.substr(std::min(equals + 1, item.size()))));
    if (!strip) {
      throw Error(
          concat("'", printable(item), "' needs a gain in dB, such as ", stem, "=-12, or ", stem, "=off"),
          Error::Kind::usage);
    }
    arrangement.strips[stem] = *strip;
  }
  arrangement.validate();
  return arrangement.strips;
}

}  // namespace

std::vector<MixPreset> mix_presets(const StemLayout& stems) {
  std::vector<MixPreset> presets;
  const std::vector<std::string> vocals = stems.heads_of(Role::vocals);
  const auto vocals_at = [&vocals](const Strip& strip) {
    Strips strips;
    for (const std::string& stem : vocals) strips[stem] = strip;
    return strips;
  };
  if (!vocals.empty() && stems.leaves_with(Role::vocals) != stems.all_leaves()) {
    presets.push_back({"karaoke", "Karaoke", vocals_at({.mute = true})});
    presets.push_back({"acapella", "Acapella", vocals_at({.solo = true})});
    presets.push_back({"guide-vocal", "Guide Vocal", vocals_at({.gain_db = kGuideVocalDb})});
  }
  for (const std::string& stem : stems.ids())
    presets.push_back({"no-" + lower_case(stem), "No " + stem_title(stem), {{stem, {.mute = true}}}});
  return presets;
}

MixPreset parse_mix(std::string_view text, const StemLayout& stems) {
  const std::string name = lower_case(without_spaces(text));
  if (name.find('=') != std::string::npos) return {name, "Remix", parse_levels(name, stems)};
  std::vector<std::string> names;
  for (const MixPreset& preset : mix_presets(stems)) {
    if (preset.name == name) return preset;
    names.push_back(preset.name);
  }
  throw Error(concat("there is no mix called '", printable(text), "'; use ", join(names, ", "),
                     ", or gains in dB such as ", stems.stems().back().id, "=-12"),
              Error::Kind::usage);
}

std::string stem_title(std::string_view stem) {
  std::string title(stem);
  if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') title[0] += 'A' - 'a';
  return title;
}

}  // namespace unbraid
