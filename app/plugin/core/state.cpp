#include "app/plugin/core/state.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/plugin/core/playhead.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::plugin {
namespace {

using Json = nlohmann::json;

constexpr int kStateVersion = 1;
constexpr std::size_t kMaxStateBytes = 16 << 20;
constexpr int kMaxEditorSide = 1 << 14;

Error damaged_state() {
  return Error("The settings saved with this song cannot be read.");
}

std::int64_t whole_number(const Json& object, const char* key, std::int64_t least, std::int64_t most) {
  const Json& value = object.at(key);
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(least) ||
      value.get<double>() > static_cast<double>(most)) {
    throw damaged_state();
  }
  return value.get<std::int64_t>();
}

Clip decode_clip(const Json& json) {
  Clip clip{.recording_id = json.at("recording").get<std::string>(),
            .format = {static_cast<int>(whole_number(json, "rate", kMinRate, kMaxRate)),
                       static_cast<int>(whole_number(json, "channels", 1, 2))},
            .offset = whole_number(json, "offset", 0, kMaxPosition),
            .from_file = json.at("from_file").get<bool>()};
  if (!is_recording_id(clip.recording_id)) throw damaged_state();
  clip.range.start = whole_number(json, "start", -2 * kMaxPosition, 2 * kMaxPosition);
  clip.range.end = clip.range.start + whole_number(json, "frames", 1, kMaxPosition);
  return clip;
}

Clips decode_clips(const Json& json) {
  if (!json.is_array()) throw damaged_state();
  Clips clips;
  std::map<std::pair<int, int>, Frame> ends;  // of the clips so far, by format
  for (const Json& item : json) {
    const Clip& clip = clips.emplace_back(decode_clip(item));
    Frame& end = ends.try_emplace({clip.format.rate, clip.format.channels}, clip.range.start).first->second;
    if (clip.range.start < end) throw damaged_state();
    end = clip.range.end;
  }
  return clips;
}

Settings decode_settings(const Json& json) {
  Settings settings;
  const auto mode = json.at("mode").get<std::string>();
  if (mode != "live" && mode != "capture") throw damaged_state();
  settings.mode = mode == "live" ? Mode::live : Mode::capture;
  for (int stem = 0; stem < kStems; ++stem) {
    const Json& strip = json.at("stems").at(std::string(kStemNames[stem]));
    const double gain_db = std::clamp<double>(strip.at("gain_db").get<double>(), kMinGainDb, kMaxStemGainDb);
    settings.strips[stem] = {.gain_db = static_cast<float>(gain_db),
                             .mute = strip.at("mute").get<bool>(),
                             .solo = strip.at("solo").get<bool>()};
  }
  settings.editor_width = static_cast<int>(whole_number(json.at("editor"), "width", 0, kMaxEditorSide));
  settings.editor_height = static_cast<int>(whole_number(json.at("editor"), "height", 0, kMaxEditorSide));
  return settings;
}

}  // namespace

std::string encode_state(const State& state) {
  const Settings& settings = state.settings;
  Json json{{"version", kStateVersion},
            {"mode", settings.mode == Mode::live ? "live" : "capture"},
            {"model", state.model},
            {"editor",
             {{"width", std::min(settings.editor_width, kMaxEditorSide)},
              {"height", std::min(settings.editor_height, kMaxEditorSide)}}},
            {"clips", Json::array()}};
  for (int stem = 0; stem < kStems; ++stem) {
    const Strip& strip = settings.strips[stem];
    json["stems"][std::string(kStemNames[stem])] = {
        {"gain_db", strip.gain_db}, {"mute", strip.mute}, {"solo", strip.solo}};
  }
  for (const Clip& clip : state.clips) {
    json["clips"].push_back({{"recording", clip.recording_id},
                             {"rate", clip.format.rate},
                             {"channels", clip.format.channels},
                             {"offset", clip.offset},
                             {"start", clip.range.start},
                             {"frames", clip.range.length()},
                             {"from_file", clip.from_file}});
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

State decode_state(std::string_view bytes) {
  if (bytes.size() > kMaxStateBytes) throw damaged_state();
  try {
    const Json json = Json::parse(bytes);
    if (whole_number(json, "version", 1, kMaxPosition) > kStateVersion) {
      throw Error("This song was saved by a newer Unbraid.");
    }
    return {decode_settings(json), json.at("model").get<std::string>(), decode_clips(json.at("clips"))};
  } catch (const Json::exception&) {
    throw damaged_state();
  }
}

}  // namespace unbraid::plugin
