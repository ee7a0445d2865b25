// An Arrangement as the members of a stored document.

#include <algorithm>
#include <array>
#include <cmath>

#include "app/engine/project/document.h"
#include "app/engine/project/json_fields.h"

namespace unbraid {
namespace {

using stored::field;
using stored::Json;
using stored::range_from_json;
using stored::section;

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
  if (edit.bypassed) json["bypassed"] = true;
  return json;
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
  edit.bypassed = field<bool>(json, "bypassed", false);
  return edit;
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

BeatGrid grid_from_json(const Json& json) {
  BeatGrid grid{.beats = field<std::vector<double>>(json, "beats"),
                .meter = stored::whole_number(json, "meter", 1, kMaxMeter),
                .bpm = field<double>(json, "bpm"),
                .steady = field<bool>(json, "steady", false)};
  for (const double place : field<std::vector<double>>(json, "downbeats")) {
    if (place < 0 || place >= kMaxBeats || place != std::floor(place))
      throw Error(concat("\"downbeats\" holds ", place, ", which is not the place of a beat"));
    grid.downbeats.push_back(static_cast<int>(place));
  }
  return grid;
}

void read_beats_and_key(const Json& document, Arrangement& arrangement) {
  const Json click = section(document, "click", Json::object());
  arrangement.click = {field<bool>(click, "on", false), field<float>(click, "gain_db", 0)};
  if (click.contains("count_in"))
    arrangement.click.count_in_bars = stored::whole_number(click, "count_in", 0, kMaxCountInBars);
  if (const Json grid = section(document, "grid", Json::object()); !grid.empty())
    arrangement.grid = grid_from_json(grid);
  if (const auto name = field<std::string>(document, "key", ""); !name.empty()) {
    arrangement.key = key_named(name);
    if (!arrangement.key) throw Error(concat("there is no key called '", printable(name), "'"));
  }
}

void write_beats_and_key(const Arrangement& arrangement, Json& document) {
  if (const Click& click = arrangement.click; click != Click{})
    document["click"] = {
        {"on", click.on}, {"gain_db", decibels(click.gain_db)}, {"count_in", click.count_in_bars}};
  if (const std::optional<BeatGrid>& grid = arrangement.grid) {
    document["grid"] = {{"bpm", grid->bpm},
                        {"meter", grid->meter},
                        {"steady", grid->steady},
                        {"beats", grid->beats},
                        {"downbeats", grid->downbeats}};
  }
  if (arrangement.key) document["key"] = arrangement.key->name();
}

void read_cues(const Json& document, Arrangement& arrangement) {
  for (const Json& json : section(document, "sections", Json::array()))
    arrangement.sections.push_back(
        {stored::frame_count(json, "start"), field<std::string>(json, "name", "")});
  for (const Json& json : section(document, "loops", Json::array()))
    arrangement.loops.push_back({range_from_json(json), field<std::string>(json, "name", "")});
  for (const Json& json : section(document, "lyrics", Json::array())) {
    LyricLine line{.start = field<double>(json, "start"), .text = field<std::string>(json, "text", "")};
    if (json.contains("end") && !json["end"].is_null()) line.end = field<double>(json, "end");
    arrangement.lyrics.push_back(std::move(line));
  }
  std::ranges::stable_sort(arrangement.sections, {}, &Section::start);
  std::ranges::stable_sort(arrangement.lyrics, {}, &LyricLine::start);
}

void write_cues(const Arrangement& arrangement, Json& document) {
  for (const auto& [start, name] : arrangement.sections)
    document["sections"].push_back({{"start", start}, {"name", name}});
  for (const auto& [range, name] : arrangement.loops)
    document["loops"].push_back({{"start", range.start}, {"end", range.end}, {"name", name}});
  for (const auto& [start, end, text] : arrangement.lyrics) {
    Json line{{"start", start}, {"text", text}};
    if (end) line["end"] = *end;
    document["lyrics"].push_back(std::move(line));
  }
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
  arrangement.master_db = field<float>(document, "master_db", 0);
  read_beats_and_key(document, arrangement);
  read_cues(document, arrangement);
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
  if (arrangement.master_db != 0) document["master_db"] = decibels(arrangement.master_db);
  write_beats_and_key(arrangement, document);
  write_cues(arrangement, document);
}

int earliest_version_for(const Arrangement& arrangement) {
  const Arrangement first_release{arrangement.edits, arrangement.strips, arrangement.speed,
                                  arrangement.semitones, arrangement.singers};
  const bool fits = arrangement == first_release && std::ranges::none_of(arrangement.edits, &Edit::bypassed);
  return fits ? 1 : 3;
}

}  // namespace unbraid
