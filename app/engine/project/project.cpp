#include "app/engine/project/project.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "app/engine/project/document.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// In the order of Edit::Kind.
constexpr std::array<std::string_view, 5> kEditNames{"move", "silence", "gain", "fade_in", "fade_out"};

/// The double with the same shortest digits, so that 0.1F is not written as 0.10000000149011612.
Json short_number(float value) {
  return Json::parse(concat(value));
}

Json decibels(float db) {
  return short_number(std::max(db, kMinGainDb));
}

Json edit_to_json(const Edit& edit) {
  const auto& [stem, range, band] = edit.selection;
  Json json{{"kind", kEditNames[static_cast<int>(edit.kind)]},
            {"stem", stem},
            {"start", range.start},
            {"end", range.end}};
  if (band) json.update({{"low_hz", band->low_hz}, {"high_hz", band->high_hz}});
  if (edit.kind == Edit::Kind::gain) json["gain_db"] = decibels(edit.gain_db);
  if (edit.kind == Edit::Kind::move)
    json.update(
        {{"to", edit.target}, {"amount", short_number(edit.amount)}, {"bleed_only", edit.bleed_only}});
  return json;
}

/// A field that is absent or null is `fallback`; with none, it is required.
template <class Value>
Value field(const Json& object, const char* name, std::optional<Value> fallback = std::nullopt) {
  if (!object.is_object()) throw Error(concat("what should hold \"", name, "\" is not an object"));
  if (!object.contains(name) || object[name].is_null()) {
    if (fallback) return *fallback;
    throw Error(concat("\"", name, "\" is missing"));
  }
  try {
    return object[name].get<Value>();
  } catch (const Json::type_error&) {
    throw Error(concat("\"", name, "\" cannot be a ", object[name].type_name()));
  }
}

FrameRange range_from_json(const Json& json) {
  const auto frame = [&](const char* name) {
    constexpr double kFarthest = 1e15;
    const auto value = field<double>(json, name);
    if (value < 0 || value > kFarthest || value != std::floor(value))
      throw Error(concat("\"", name, "\" is ", value, ", which is not a count of frames"));
    return static_cast<Frame>(value);
  };
  return {frame("start"), frame("end")};
}

int count_from_one(const Json& json, const char* name) {
  constexpr double kMost = 1000;
  const auto value = field<double>(json, name);
  if (value < 1 || value > kMost || value != std::floor(value))
    throw Error(concat("\"", name, "\" is ", value, ", which is not a whole number from 1 to ", kMost));
  return static_cast<int>(value);
}

Edit edit_from_json(const Json& json) {
  const auto name = field<std::string>(json, "kind");
  const auto* const found = std::ranges::find(kEditNames, name);
  if (found == kEditNames.end()) throw Error(concat("there is no edit called '", printable(name), "'"));
  Edit edit{static_cast<Edit::Kind>(found - kEditNames.begin()),
            {field<std::string>(json, "stem"), range_from_json(json)}};
  if (json.contains("low_hz") || json.contains("high_hz"))
    edit.selection.band = {field<double>(json, "low_hz"), field<double>(json, "high_hz")};
  if (edit.kind == Edit::Kind::gain) edit.gain_db = field<float>(json, "gain_db");
  if (edit.kind == Edit::Kind::move) {
    edit.target = field<std::string>(json, "to");
    edit.amount = field<float>(json, "amount", 1);
    edit.bleed_only = field<bool>(json, "bleed_only", false);
  }
  return edit;
}

/// The member `name`, or an empty one of the same type as `empty`.
Json section(const Json& document, const char* name, const Json& empty) {
  if (!document.contains(name) || document[name].is_null()) return empty;
  if (document[name].type() != empty.type())
    throw Error(concat("\"", name, "\" must be an ", empty.type_name()));
  return document[name];
}

Singers singers_from_json(const Json& list) {
  Singers singers;
  for (const Json& singer : list) {
    singers.people.push_back({field<std::string>(singer, "name"), field<bool>(singer, "mute", false)});
    for (const Json& turn : section(singer, "turns", Json::array()))
      singers.turns.push_back({range_from_json(turn), static_cast<int>(singers.people.size()) - 1});
  }
  std::ranges::sort(singers.turns, {}, [](const Turn& turn) { return turn.range.start; });
  return singers;
}

Json singers_to_json(const Singers& singers) {
  Json list = Json::array();
  for (const Singer& singer : singers.people)
    list.push_back({{"name", singer.name}, {"mute", singer.mute}, {"turns", Json::array()}});
  for (const auto& [range, singer] : singers.turns)
    list[singer]["turns"].push_back({{"start", range.start}, {"end", range.end}});
  return list;
}

/// With links resolved, since the system resolves them before it follows "..".
fs::path real_folder_of(const fs::path& file) {
  std::error_code code;
  const fs::path real = fs::weakly_canonical(fs::absolute(file), code);
  return (code ? fs::absolute(file) : real).parent_path();
}

Project project_from_json(const Json& document, const fs::path& folder) {
  Project project;
  const Json source = section(document, "source", Json::object());
  const fs::path path = source.contains("path") && source["path"].is_array()
                            ? path_from_json(source["path"])
                            : fs::path(field<std::string>(source, "path"));
  project.source = (folder / path).lexically_normal();
  project.source_hash = field<std::string>(source, "hash", "");
  if (source.contains("track")) project.audio_track = count_from_one(source, "track") - 1;
  if (source.contains("decoder")) project.decoder_revision = count_from_one(source, "decoder");
  const Json model = section(document, "model", Json::object());
  project.model = field<std::string>(model, "name");
  project.model_hash = field<std::string>(model, "hash", "");

  project.arrangement = read_arrangement(document);
  if (const Json loop = section(document, "loop", Json::object()); !loop.empty()) {
    project.loop = range_from_json(loop);
    if (project.loop->empty()) throw Error("the loop ends before it starts");
    project.looping = field<bool>(loop, "on", true);
  }
  return project;
}

}  // namespace

Arrangement read_arrangement(const Json& document) {
  Arrangement arrangement;
  const Json mixer = section(document, "mixer", Json::object());
  for (const auto& [stem, strip] : mixer.items()) {
    arrangement.strips[stem] = {field<float>(strip, "gain_db", 0), field<float>(strip, "pan", 0),
                                field<bool>(strip, "mute", false), field<bool>(strip, "solo", false)};
  }
  arrangement.speed = field<double>(document, "speed", 1);
  arrangement.semitones = field<double>(document, "semitones", 0);
  for (const Json& edit : section(document, "edits", Json::array()))
    arrangement.edits.push_back(edit_from_json(edit));
  arrangement.singers = singers_from_json(section(document, "singers", Json::array()));
  arrangement.validate();
  return arrangement;
}

void write_arrangement(const Arrangement& arrangement, Json& document) {
  document["mixer"] = Json::object();
  for (const auto& [stem, strip] : arrangement.strips) {
    document["mixer"][stem] = {{"gain_db", decibels(strip.gain_db)},
                               {"pan", short_number(strip.pan)},
                               {"mute", strip.mute},
                               {"solo", strip.solo}};
  }
  document["speed"] = arrangement.speed;
  document["semitones"] = arrangement.semitones;
  document["edits"] = Json::array();
  for (const Edit& edit : arrangement.edits) document["edits"].push_back(edit_to_json(edit));
  document["singers"] = singers_to_json(arrangement.singers);
}

bool is_project_file(const fs::path& file) {
  return lower_case(file.extension().string()) == kProjectExtension;
}

Project load_project(const fs::path& file) {
  const Json document = read_document(file, "project", kProjectVersion, kMaxProjectBytes);
  try {
    return project_from_json(document, real_folder_of(file));
  } catch (const Error& error) {
    throw file_error(file, error.what());
  } catch (const Json::exception&) {
    throw file_error(file, "the path of its source is damaged");
  }
}

std::optional<std::string> unknown_stems_notice(const Arrangement& arrangement, const StemLayout& stems) {
  std::set<std::string> unknown;
  const auto check = [&](const std::string& name) {
    if (stems.leaves_under(name).empty()) unknown.insert(concat('\'', printable(name), '\''));
  };
  for (const auto& [name, strip] : arrangement.strips) {
    if (strip != Strip{}) check(name);
  }
  for (const Edit& edit : arrangement.edits) {
    check(edit.selection.stem);
    if (edit.kind == Edit::Kind::move) check(edit.target);
  }
  if (unknown.empty()) return std::nullopt;
  std::vector<std::string> known;
  for (const Stem& stem : stems.stems()) known.push_back(stem.id);
  return concat("what the project says of ", join(unknown, " and "),
                " has no effect, since the model's stems are ", join(known, ", "));
}

void save_project(const fs::path& file, const Project& project) {
  const fs::path source = real_folder_of(project.source.parent_path() / "-") / project.source.filename();
  const bool fits_version_1 = !project.audio_track && project.decoder_revision == 1;
  Json document = new_document("project", fits_version_1 ? 1 : kProjectVersion);
  document["source"] = {{"path", path_to_json(source.lexically_proximate(real_folder_of(file)))},
                        {"hash", project.source_hash}};
  if (project.audio_track) document["source"]["track"] = *project.audio_track + 1;
  if (project.decoder_revision > 1) document["source"]["decoder"] = project.decoder_revision;
  document["model"] = {{"name", project.model}, {"hash", project.model_hash}};
  write_arrangement(project.arrangement, document);
  if (project.loop)
    document["loop"] = {{"start", project.loop->start}, {"end", project.loop->end}, {"on", project.looping}};
  // Through a link, not over it.
  std::error_code code;
  const fs::path target = fs::is_symlink(file, code) ? fs::weakly_canonical(file, code) : file;
  write_file_atomically(code ? file : target,
                        document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace unbraid
