#pragma once

#include <span>

#include "dsp/analysis/bars.h"
#include "dsp/analysis/beat_tracker.h"

namespace unbraid::analysis {

/// The beats and the bars that a network found.
struct MarkedBeats {
  TrackedBeats beats;
  Bars bars;
};

/// From the logarithms of the odds of a beat and of a downbeat, `rate` times a second. As Beat This! has it,
/// each is a peak with better than even odds, and a downbeat moves to the nearest beat.
MarkedBeats pick_beats(std::span<const float> beat_odds, std::span<const float> downbeat_odds, double rate);

}  // namespace unbraid::analysis
