#include "dsp/music/bars.h"

#include <algorithm>
#include <cmath>

namespace unbraid {
namespace {

constexpr double kSameMomentSeconds = 0.001;

/// A damaged grid can have beats so close together that their count would overflow.
int whole_beat(double beat) {
  constexpr double kFarthestBeat = 100.0 * kMaxBeats;
  return static_cast<int>(std::clamp(beat, -kFarthestBeat, kFarthestBeat));
}

BarPlace counted_from(int known_bar, int beats_later, int meter) {
  const int beat = (beats_later % meter + meter) % meter;
  return {known_bar + (beats_later - beat) / meter, beat};
}

}  // namespace

BarPlace bar_place(const BeatGrid& grid, int beat) {
  const std::vector<int>& lines = grid.downbeats;
  if (lines.empty()) return counted_from(1, beat, grid.meter);
  if (beat < lines.front()) return counted_from(1, beat - lines.front(), grid.meter);
  const auto bar = static_cast<int>(std::ranges::upper_bound(lines, beat) - lines.begin());
  if (beat >= lines.back()) return counted_from(bar, beat - lines.back(), grid.meter);
  return {bar, beat - lines[bar - 1]};
}

int first_beat_of(const BeatGrid& grid, int bar) {
  if (grid.downbeats.empty()) return (bar - 1) * grid.meter;
  const int known = std::clamp(bar, 1, static_cast<int>(grid.downbeats.size()));
  return grid.downbeats[known - 1] + (bar - known) * grid.meter;
}

int beat_until(const BeatGrid& grid, double seconds) {
  return whole_beat(std::floor(grid.beat_at(seconds + kSameMomentSeconds)));
}

int beat_from(const BeatGrid& grid, double seconds) {
  return whole_beat(std::ceil(grid.beat_at(seconds - kSameMomentSeconds)));
}

}  // namespace unbraid
