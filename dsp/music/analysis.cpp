#include "dsp/music/analysis.h"

#include <nlohmann/json.hpp>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

using nlohmann::json;

void put_if_known(json& object, const char* name, std::optional<double> value) {
  if (value) object[name] = *value;
}

std::optional<double> number_if_known(const json& object, const char* name) {
  return object.contains(name) ? std::optional(object[name].get<double>()) : std::nullopt;
}

/// Not by `get<int>`, which would cut a large number down to size.
int small_integer(const json& value) {
  if (!value.is_number_unsigned() || value > kMaxBeats) throw Error("a count is out of range");
  return value.get<int>();
}

BeatGrid read_grid(const json& object) {
  BeatGrid grid{.beats = object.at("beats").get<std::vector<double>>(),
                .meter = small_integer(object.at("meter")),
                .bpm = object.at("bpm").get<double>(),
                .steady = object.at("steady").get<bool>()};
  for (const json& beat : object.at("downbeats")) grid.downbeats.push_back(small_integer(beat));
  grid.validate();
  return grid;
}

std::vector<ChordSpan> read_chords(const json& list) {
  std::vector<ChordSpan> chords;
  for (const json& item : list) {
    const std::optional<Chord> chord = chord_named(item.at("chord").get<std::string>());
    if (!chord) throw Error("a chord is unknown");
    const ChordSpan span{item.at("start").get<double>(), item.at("end").get<double>(), *chord};
    if (span.start < (chords.empty() ? 0 : chords.back().end) || span.end <= span.start)
      throw Error("the chords are not in order");
    chords.push_back(span);
  }
  return chords;
}

Analysis read_analysis(const json& object) {
  if (small_integer(object.at("version")) > kAnalysisVersion) throw Error("it is from a newer release");
  Analysis analysis{.grid = read_grid(object),
                    .tempo_confidence = object.at("tempo_confidence").get<double>(),
                    .key_confidence = object.at("key_confidence").get<double>(),
                    .tuning_cents = number_if_known(object, "tuning_cents"),
                    .chords = read_chords(object.at("chords")),
                    .loudness = {number_if_known(object, "lufs"), number_if_known(object, "true_peak")}};
  if (object.contains("key")) {
    analysis.key = key_named(object["key"].get<std::string>());
    if (!analysis.key) throw Error("the key is unknown");
  }
  return analysis;
}

}  // namespace

std::string to_json(const Analysis& analysis) {
  json object{{"version", kAnalysisVersion},
              {"beats", analysis.grid.beats},
              {"downbeats", analysis.grid.downbeats},
              {"meter", analysis.grid.meter},
              {"bpm", analysis.grid.bpm},
              {"steady", analysis.grid.steady},
              {"tempo_confidence", analysis.tempo_confidence},
              {"key_confidence", analysis.key_confidence},
              {"chords", json::array()}};
  if (analysis.key) object["key"] = analysis.key->name();
  put_if_known(object, "tuning_cents", analysis.tuning_cents);
  put_if_known(object, "lufs", analysis.loudness.lufs);
  put_if_known(object, "true_peak", analysis.loudness.true_peak);
  for (const auto& [start, end, chord] : analysis.chords)
    object["chords"].push_back({{"start", start}, {"end", end}, {"chord", chord.name(analysis.key)}});
  return object.dump();
}

Analysis analysis_from_json(std::string_view text) {
  constexpr std::string_view kFailure = "cannot read the analysis: ";
  try {
    return read_analysis(json::parse(text));
  } catch (const json::exception& failure) {
    throw Error(concat(kFailure, printable(failure.what())));
  } catch (const Error& failure) {
    throw Error(concat(kFailure, failure.what()));
  }
}

}  // namespace unbraid
