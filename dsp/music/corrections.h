#pragma once

#include <optional>
#include <span>

#include "dsp/music/beat_grid.h"

// What a user can do to a grid that analysis got wrong. Each gives the grid back as it was if the result
// would be past a limit.

namespace unbraid {

/// Of a tempo that a user gives.
constexpr double kSlowestBpm = 20;
constexpr double kFastestBpm = 400;

/// Every other beat, with the first bar line among them.
BeatGrid with_half_tempo(const BeatGrid& grid);
/// With a beat between each two, and so a bar line in the middle of each bar.
BeatGrid with_double_tempo(const BeatGrid& grid);

/// With even bars of `meter` beats, one of which starts on the beat that is nearest to `seconds`.
BeatGrid with_bar_line_at(const BeatGrid& grid, double seconds, int meter);
/// With every beat so much later. One that would come before the song is dropped.
BeatGrid shifted_by(const BeatGrid& grid, double seconds);

constexpr int kFewestTaps = 4;

/// For taps in the time of a song of `seconds`, of which the first is a downbeat. If they fall on the beats
/// of `known`, or of half or double its tempo, those beats are kept, since they are more exact than any hand.
/// Otherwise even beats are fitted to them. None if there are too few taps, or their tempo is past a limit.
std::optional<BeatGrid> grid_from_taps(std::span<const double> taps, const BeatGrid& known, double seconds);

}  // namespace unbraid
