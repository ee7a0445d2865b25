#pragma once

#include <span>
#include <vector>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

/// Fewer make no tempo.
constexpr std::size_t kFewestBeats = 4;

struct TrackedBeats {
  std::vector<double> frames;  // rising; none if the song has no tempo
  double confidence = 0;
};

/// Finds the beats to the nearest frame or so, from the first that is played to the last.
TrackedBeats track_beats(const Accents& accents, const Workers& workers = {});

}  // namespace unbraid::analysis
