#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/engine/export/export_options.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr int kOptionsVersion = 1;

// In the order of the enumerations.
constexpr std::array<std::string_view, 3> kDepthNames{"int16", "int24", "float32"};
constexpr std::array<std::string_view, 2> kClipModeNames{"rescale", "clamp"};
constexpr std::array<std::string_view, 3> kOtherMethodNames{"add", "minus", "none"};

Error unknown_value(std::string_view value) {
  return Error(concat("the export options hold an unknown value, '", printable(value), "'"));
}

template <class Enum>
Enum enum_named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknown_value(name);
  return static_cast<Enum>(found - names.begin());
}

ExportOptions read_options(const nlohmann::json& json) {
  if (json.at("version") > kOptionsVersion) throw Error("the export options are from a newer release");
  ExportOptions options;
  const std::string format = json.value("format", "wav");
  if (!format_named(format)) throw unknown_value(format);
  options.format = *format_named(format);
  if (json.contains("depth")) options.depth = enum_named<SampleDepth>(kDepthNames, json["depth"]);
  if (json.contains("bitrate")) options.bitrate = json["bitrate"].get<int>();
  options.mp3_preset = json.value("mp3_preset", options.mp3_preset);
  options.clip_mode = enum_named<ClipMode>(kClipModeNames, json.value("clip_mode", "rescale"));
  options.stems = json.value("stems", options.stems);
  options.two_stems = json.value("two_stems", "");
  options.mix_title = json.value("mix_title", "");
  options.other_method = enum_named<OtherMethod>(kOtherMethodNames, json.value("other_method", "add"));
  options.name_template = json.value("name_template", "");
  options.keep_video = json.value("keep_video", false);
  options.wav_was_named = json.value("wav_was_named", false);
  options.portable_names = json.value("portable_names", false);
  return options;
}

}  // namespace

std::string to_json(const ExportOptions& options) {
  nlohmann::json json{{"version", kOptionsVersion},
                      {"format", name_of(options.format)},
                      {"mp3_preset", options.mp3_preset},
                      {"clip_mode", kClipModeNames[static_cast<int>(options.clip_mode)]},
                      {"stems", options.stems},
                      {"two_stems", options.two_stems},
                      {"mix_title", options.mix_title},
                      {"other_method", kOtherMethodNames[static_cast<int>(options.other_method)]},
                      {"name_template", options.name_template},
                      {"keep_video", options.keep_video}};
  if (options.depth) json["depth"] = kDepthNames[static_cast<int>(*options.depth)];
  if (options.bitrate) json["bitrate"] = *options.bitrate;
  if (options.wav_was_named) json["wav_was_named"] = true;
  if (options.portable_names) json["portable_names"] = true;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ExportOptions export_options_from_json(std::string_view json) {
  try {
    return read_options(nlohmann::json::parse(json));
  } catch (const nlohmann::json::exception& failure) {
    throw Error("the export options are damaged: " + printable(failure.what()));
  }
}

}  // namespace unbraid
