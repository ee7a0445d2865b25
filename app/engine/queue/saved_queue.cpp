#include "app/engine/queue/saved_queue.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/engine/project/document.h"
#include "dsp/base/error.h"
#include "dsp/os/atomic_file.h"

namespace unbraid {
namespace {

using Json = nlohmann::ordered_json;

/// Version 2 adds an item's track. Version 3 adds to the arrangement, and an item's own key and mix. The
/// earliest that will do is written.
constexpr int kQueueVersion = 3;
constexpr std::int64_t kMaxQueueBytes = 256 << 20;
/// In the order of QueueItem::State.
constexpr std::array<std::string_view, 6> kStateNames{"waiting", "waiting", "done",
                                                      "skipped", "failed",  "cancelled"};

Json settings_to_json(const QueueSettings& settings) {
  const BatchOptions& options = settings.options;
  Json json{{"model", settings.model},
            {"folder", path_to_json(options.folder)},
            {"beside_source", options.beside_source},
            {"overwrite", options.overwrite},
            {"overlap", options.separation.overlap.value_or(kUsualOverlap)},
            {"shifts", options.separation.shifts},
            {"start", options.excerpt.start},
            {"output", Json::parse(to_json(options.output))}};
  if (options.separation.overlap) json["overlap_chosen"] = true;
  if (options.excerpt.end) json["end"] = *options.excerpt.end;
  write_arrangement(options.arrangement, json);
  return json;
}

QueueSettings settings_from_json(const Json& json) {
  QueueSettings settings{json.at("model")};
  BatchOptions& options = settings.options;
  options.folder = path_from_json(json.at("folder"));
  options.beside_source = json.at("beside_source");
  options.overwrite = json.at("overwrite");
  const double overlap = json.at("overlap");
  if (overlap != kUsualOverlap || json.value("overlap_chosen", false)) options.separation.overlap = overlap;
  options.separation.shifts = json.at("shifts");
  options.excerpt.start = json.at("start");
  if (json.contains("end")) options.excerpt.end = json["end"].get<double>();
  options.output = export_options_from_json(json.at("output").dump());
  options.arrangement = read_arrangement(json);
  return settings;
}

Json item_to_json(const QueueItem& item) {
  Json json{{"file", path_to_json(item.input.file)}, {"state", kStateNames[static_cast<int>(item.state)]}};
  if (!item.input.subfolder.empty()) json["subfolder"] = path_to_json(item.input.subfolder);
  if (item.input.audio_track) json["track"] = *item.input.audio_track + 1;
  if (item.own.semitones) json["semitones"] = *item.own.semitones;
  if (!item.own.mix.empty()) json["mix"] = item.own.mix;
  if (!item.message.empty()) json["message"] = item.message;
  for (const std::filesystem::path& output : item.outputs) json["outputs"].push_back(path_to_json(output));
  return json;
}

QueueItem item_from_json(const Json& json) {
  QueueItem item{
      .input = {path_from_json(json.at("file")), path_from_json(json.value("subfolder", Json("")))},
      .message = json.value("message", "")};
  if (json.contains("track")) item.input.audio_track = std::max(json["track"].get<int>(), 1) - 1;
  if (json.contains("semitones")) item.own.semitones = json["semitones"].get<double>();
  item.own.mix = json.value("mix", "");
  const auto* const state = std::ranges::find(kStateNames, json.at("state").get<std::string>());
  if (state != kStateNames.end()) item.state = static_cast<QueueItem::State>(state - kStateNames.begin());
  for (const Json& output : json.value("outputs", Json::array()))
    item.outputs.push_back(path_from_json(output));
  return item;
}

int version_for(const QueueItem& item) {
  if (item.own != OwnSettings{}) return 3;
  return item.input.audio_track ? 2 : 1;
}

}  // namespace

SavedQueue load_queue(const std::filesystem::path& file) {
  const Json document = read_document(file, "queue", kQueueVersion, kMaxQueueBytes);
  try {
    SavedQueue queue;
    if (document.contains("settings")) queue.settings = settings_from_json(document["settings"]);
    for (const Json& json : document.at("items")) {
      QueueItem item = item_from_json(json);
      item.id = queue.items.size() + 1;
      queue.items.push_back(std::make_shared<QueueItem>(std::move(item)));
    }
    return queue;
  } catch (const Error& error) {
    throw file_error(file, error.what());
  } catch (const Json::exception&) {
    throw file_error(file, "is damaged: a field is missing or of the wrong type");
  }
}

void save_queue(const std::filesystem::path& file, const SavedQueue& queue) {
  int version = queue.settings ? earliest_version_for(queue.settings->options.arrangement) : 1;
  for (const auto& item : queue.items) version = std::max(version, version_for(*item));
  Json document = new_document("queue", version);
  if (queue.settings) document["settings"] = settings_to_json(*queue.settings);
  Json& items = document["items"] = Json::array();
  for (const auto& item : queue.items) items.push_back(item_to_json(*item));
  write_file_atomically(file, document.dump(1, '\t', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace unbraid
