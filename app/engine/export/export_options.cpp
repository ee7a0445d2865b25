#include "app/engine/export/export_options.h"

#include <algorithm>

#include "app/engine/export/name_template.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"
#include "dsp/music/corrections.h"

namespace unbraid {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Error(otherwise, Error::Kind::usage);
}

Part part_for_stem(const StemLayout& stems, std::string_view name) {
  const std::string& id = stems.at(name).id;
  return {id, stem_title(id), stems.leaves_under(id)};
}

Part part_for_role(const StemLayout& stems, Role role) {
  const std::vector<std::string> heads = stems.heads_of(role);
  if (heads.size() == 1) return part_for_stem(stems, heads.front());
  return {std::string(name_of(role)), stem_title(name_of(role)), stems.leaves_with(role)};
}

std::vector<Part> two_stem_parts(const ExportOptions& options, const StemLayout& stems) {
  const Part chosen = part_for_stem(stems, options.two_stems);
  if (options.other_method == OtherMethod::none) return {chosen};
  const bool minus = options.other_method == OtherMethod::minus;
  Part rest{(minus ? "minus_" : "no_") + chosen.name, "No " + chosen.title, stems.all_leaves(), minus};
  for (const int leaf : chosen.stems) std::erase(rest.stems, leaf);
  return {chosen, rest};
}

std::vector<Part> music_parts(const ExportOptions& options, const StemLayout& stems) {
  if (options.format == AudioFormat::stem) return {{"stems", "", ni_stem_parts(stems).front().stems}};
  if (!options.mix_title.empty()) return {{options.mix_title, options.mix_title, stems.all_leaves()}};
  std::vector<Part> parts;
  if (!options.two_stems.empty()) {
    parts = two_stem_parts(options, stems);
  } else {
    for (const std::string& name : options.stems.empty() ? stems.leaf_ids() : options.stems) {
      parts.push_back(part_for_stem(stems, name));
    }
    std::ranges::sort(parts, {}, &Part::stems);
    parts.erase(std::ranges::unique(parts, {}, &Part::stems).begin(), parts.end());
  }
  return parts;
}

void validate_musical(const ExportOptions& options) {
  const auto is_within = [](std::optional<double> value, double lowest, double highest) {
    return !value || (*value >= lowest && *value <= highest);
  };
  require(is_within(options.count_in_bars, 0, kMaxCountInBars),
          concat("a count-in has at most ", kMaxCountInBars, " bars"));
  require(is_within(options.target_bpm, kSlowestBpm, kFastestBpm),
          concat("the tempo must be from ", kSlowestBpm, " to ", kFastestBpm, " BPM"));
  require(is_within(options.loudness, kQuietestLufs, kLoudestLufs),
          concat("the loudness must be from ", kQuietestLufs, " to ", kLoudestLufs, " LUFS"));
  const bool has_project = options.sessions.size() > options.sessions.count(SessionFormat::midi);
  require(options.format != AudioFormat::stem || !(options.has_click_track() || has_project),
          "an NI Stems file has no place for a click, and a DAW's project cannot play it");
  require(!options.keep_video ||
              !(options.has_click_track() || options.count_in_bars > 0 || options.target_bpm || has_project),
          "the picture cannot be kept with a click track, a count-in, another tempo or a DAW's project");
}

}  // namespace

void ExportOptions::validate() const {
  const int choices = !stems.empty() + !two_stems.empty() + !mix_title.empty();
  require(choices <= 1, "choose only one of a list of stems, two stems and a mix");
  require(format != AudioFormat::stem || (choices == 0 && !keep_video),
          "an NI Stems file always holds the mix and all four stems, and no video");
  require(!bitrate || (*bitrate >= kMinBitrate && *bitrate <= kMaxBitrate),
          concat("the bit rate must be from ", kMinBitrate, " to ", kMaxBitrate, " kbit/s"));
  require(mp3_preset >= 0 && mp3_preset <= 9, "the MP3 preset must be from 0 to 9");
  parse_name_template(template_text());
  validate_musical(*this);
}

bool ExportOptions::may_change_level(const Encoding& encoding) const {
  return loudness || clip_mode == ClipMode::limit ||
         (clip_mode == ClipMode::rescale && !encoding.has_headroom());
}

std::string_view ExportOptions::template_text() const {
  if (!name_template.empty()) return name_template;
  if (format == AudioFormat::stem) return "{track}.{ext}";
  return mix_title.empty() ? "{track}/{stem}.{ext}" : "{track} ({stem}).{ext}";
}

std::optional<AudioFormat> ExportOptions::lossless_format() const {
  const bool is_default = format == AudioFormat::wav && !wav_was_named && !depth;
  return is_lossy(format) || is_default ? std::nullopt : std::optional(format);
}

Encoding ExportOptions::encoding(SampleDepth input_depth) const {
  return {format, nearest_depth(format, depth.value_or(input_depth)), bitrate, mp3_preset};
}

std::vector<Part> export_parts(const ExportOptions& options, const StemLayout& stems) {
  options.validate();
  std::vector<Part> parts = music_parts(options, stems);
  if (options.has_click_track()) {
    const std::string name = options.mix_title.empty() ? "click" : "Click";
    require(std::ranges::none_of(parts, [](const Part& part) { return lower_case(part.name) == "click"; }),
            "a stem is called click, so the click track would have its name");
    parts.push_back({.name = name, .title = "Click", .is_click = true});
  }
  require(parts.size() == 1 || parse_name_template(options.template_text()).uses(NameField::stem),
          "the name template needs {stem}, or every stem would get the same name");
  return parts;
}

std::vector<Part> ni_stem_parts(const StemLayout& stems) {
  const bool each_alone =
      stems.stems().size() == kRoles.size() && stems.leaf_count() == std::ssize(kRoles) &&
      std::ranges::any_of(kRoles, [&](Role role) { return stems.leaves_with(role).empty(); });
  std::vector<Part> parts{{"mix", "Mix", stems.all_leaves(), true}};
  for (int index = 0; index < std::ssize(kRoles); ++index)
    parts.push_back(each_alone ? part_for_stem(stems, stems.leaf(index).id)
                               : part_for_role(stems, kRoles[index]));
  return parts;
}

}  // namespace unbraid
