#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/engine/export/export_options.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// Version 2 adds the limiter, and all that has to do with beats, key and loudness. The earliest that will do
/// is written.
constexpr int kOptionsVersion = 2;

// In the order of the enumerations.
constexpr std::array<std::string_view, 3> kDepthNames{"int16", "int24", "float32"};
constexpr std::array<std::string_view, 3> kClipModeNames{"rescale", "clamp", "limit"};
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

void read_musical(const nlohmann::json& json, ExportOptions& options) {
  options.tag_analysis = json.value("tag_analysis", false);
  options.click = json.value("click", false);
  options.click_track = json.value("click_track", false);
  options.count_in_bars = json.value("count_in", 0);
  if (json.contains("target_key")) {
    const std::string name = json["target_key"];
    options.target_key = key_named(name);
    if (!options.target_key) throw unknown_value(name);
  }
  if (json.contains("target_bpm")) options.target_bpm = json["target_bpm"].get<double>();
  if (json.contains("loudness")) options.loudness = json["loudness"].get<double>();
  for (const std::string& name : json.value("sessions", std::vector<std::string>()))
    options.sessions.insert(enum_named<SessionFormat>(kSessionFormatNames, name));
}

/// Only what is not at its default.
nlohmann::json musical_json(const ExportOptions& options) {
  nlohmann::json json = nlohmann::json::object();
  if (options.tag_analysis) json["tag_analysis"] = true;
  if (options.click) json["click"] = true;
  if (options.click_track) json["click_track"] = true;
  if (options.count_in_bars > 0) json["count_in"] = options.count_in_bars;
  if (options.target_key) json["target_key"] = options.target_key->name();
  if (options.target_bpm) json["target_bpm"] = *options.target_bpm;
  if (options.loudness) json["loudness"] = *options.loudness;
  for (const SessionFormat format : options.sessions)
    json["sessions"].push_back(kSessionFormatNames[static_cast<int>(format)]);
  return json;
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
  options.names_show_change = json.value("names_show_change", false);
  read_musical(json, options);
  return options;
}

}  // namespace

std::string to_json(const ExportOptions& options) {
  const nlohmann::json musical = musical_json(options);
  const bool fits_version_1 = musical.empty() && options.clip_mode != ClipMode::limit;
  nlohmann::json json{{"version", fits_version_1 ? 1 : kOptionsVersion},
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
  if (options.names_show_change) json["names_show_change"] = true;
  json.update(musical);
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
