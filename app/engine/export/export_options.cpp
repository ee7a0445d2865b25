#include "app/engine/export/export_options.h"

#include <algorithm>
#include <numeric>

#include "app/engine/export/name_template.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/ni_stems.h"
#include "dsp/mix/presets.h"

namespace unbraid {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Error(otherwise, Error::Kind::usage);
}

std::vector<int> every_stem(std::span<const std::string> stems) {
  std::vector<int> indices(stems.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Part part_for_stem(std::span<const std::string> stems, std::string_view name) {
  const auto stem = std::ranges::find(stems, lower_case(name), lower_case);
  require(stem != stems.end(),
          concat("there is no stem called '", printable(name), "'; the stems are ", join(stems, ", ")));
  return {*stem, stem_title(*stem), {static_cast<int>(stem - stems.begin())}};
}

std::vector<Part> two_stem_parts(const ExportOptions& options, std::span<const std::string> stems) {
  const Part chosen = part_for_stem(stems, options.two_stems);
  if (options.other_method == OtherMethod::none) return {chosen};
  const bool minus = options.other_method == OtherMethod::minus;
  Part rest{(minus ? "minus_" : "no_") + chosen.name, "No " + chosen.title, every_stem(stems), minus};
  std::erase(rest.stems, chosen.stems.front());
  return {chosen, rest};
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
}

std::string_view ExportOptions::template_text() const {
  if (!name_template.empty()) return name_template;
  if (format == AudioFormat::stem) return "{track}.{ext}";
  return mix_title.empty() ? "{track}/{stem}.{ext}" : "{track} ({stem}).{ext}";
}

Encoding ExportOptions::encoding(SampleDepth input_depth) const {
  return {format, nearest_depth(format, depth.value_or(input_depth)), bitrate, mp3_preset};
}

std::vector<Part> export_parts(const ExportOptions& options, std::span<const std::string> stems) {
  options.validate();
  if (options.format == AudioFormat::stem) return {{"stems", "", ni_stem_parts(stems).front().stems}};
  if (!options.mix_title.empty()) return {{options.mix_title, options.mix_title, every_stem(stems)}};
  std::vector<Part> parts;
  if (!options.two_stems.empty()) {
    parts = two_stem_parts(options, stems);
  } else {
    for (const std::string& name : options.stems.empty() ? stems : options.stems) {
      parts.push_back(part_for_stem(stems, name));
    }
    std::ranges::sort(parts, {}, &Part::stems);
    parts.erase(std::ranges::unique(parts, {}, &Part::stems).begin(), parts.end());
  }
  require(parts.size() == 1 || parse_name_template(options.template_text()).uses(NameField::stem),
          "the name template needs {stem}, or every stem would get the same name");
  return parts;
}

std::vector<Part> ni_stem_parts(std::span<const std::string> stems) {
  require(stems.size() == kNiStemOrder.size(),
          concat("an NI Stems file holds four stems, and this model gives ", stems.size()));
  const bool usual = std::ranges::all_of(
      kNiStemOrder, [&](std::string_view name) { return stem_index(stems, name).has_value(); });
  std::vector<Part> parts{{"mix", "Mix", every_stem(stems), true}};
  for (std::size_t index = 0; index < stems.size(); ++index) {
    parts.push_back(part_for_stem(stems, usual ? kNiStemOrder[index] : stems[index]));
  }
  return parts;
}

}  // namespace unbraid
