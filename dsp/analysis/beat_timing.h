#pragma once

#include <span>

#include "dsp/analysis/accents.h"
#include "dsp/music/beat_grid.h"

namespace unbraid::analysis {

/// Puts two or more beats, which are frames, on the attacks of their notes, and evens out the players' slips.
/// The grid has just as many beats, and no bars yet.
BeatGrid time_beats(std::span<const double> beats, const Features& features, const Accents& accents);

}  // namespace unbraid::analysis
