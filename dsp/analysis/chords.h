#pragma once

#include <optional>
#include <vector>

#include "dsp/analysis/notes.h"
#include "dsp/music/beat_grid.h"
#include "dsp/music/chord.h"

namespace unbraid::analysis {

/// Chords change on beats, or on quarter seconds if the grid is empty. A key settles those with no clear
/// third.
std::vector<ChordSpan> find_chords(const Notes& notes, const BeatGrid& grid, double seconds,
                                   std::optional<Key> key = {});

}  // namespace unbraid::analysis
