#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/music/beat_grid.h"
#include "dsp/music/chord.h"
#include "dsp/music/key.h"

namespace unbraid {

/// By EBU R128. Silence has neither figure, and less than 0.4 s has no `lufs`.
struct Loudness {
  std::optional<double> lufs;       // integrated
  std::optional<double> true_peak;  // dBTP

  bool operator==(const Loudness&) const = default;
};

/// What was heard in a song. Times are seconds from its start.
struct Analysis {
  BeatGrid grid;                // empty if there is no tempo
  double tempo_confidence = 0;  // from 0 to 1, as is the key's
  std::optional<Key> key;
  double key_confidence = 0;
  std::optional<double> tuning_cents;  // from A = 440 Hz, within ±50
  std::vector<ChordSpan> chords;       // in order, with gaps where none is played
  Loudness loudness;

  bool operator==(const Analysis&) const = default;
};

/// Of the JSON form. Raise it when that changes, and not when the analyser does.
constexpr int kAnalysisVersion = 1;

/// One line, which gives back the same analysis exactly.
std::string to_json(const Analysis& analysis);
/// Throws an Error if the text is damaged, or is from a newer release.
Analysis analysis_from_json(std::string_view text);

}  // namespace unbraid
