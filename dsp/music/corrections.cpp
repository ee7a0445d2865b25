#include "dsp/music/corrections.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/music/bars.h"

namespace unbraid {
namespace {

void draw_even_bars(BeatGrid& grid, int downbeat) {
  grid.downbeats.clear();
  for (int beat = downbeat % grid.meter; beat < std::ssize(grid.beats); beat += grid.meter)
    grid.downbeats.push_back(beat);
}

bool fall_on_its_beats(std::span<const double> taps, const BeatGrid& grid) {
  constexpr double kMostMiss = 0.25;  // of a beat
  if (grid.empty()) return false;
  const double first = std::round(grid.beat_at(taps.front()));
  for (std::size_t tap = 0; tap < taps.size(); ++tap) {
    if (std::abs(grid.beat_at(taps[tap]) - first - static_cast<double>(tap)) > kMostMiss) return false;
  }
  return true;
}

}  // namespace

BeatGrid with_half_tempo(const BeatGrid& grid) {
  constexpr std::size_t kFewestToHalve = 4;
  if (grid.beats.size() < kFewestToHalve || grid.bpm / 2 < kSlowestBpm) return grid;
  const int first_line = first_beat_of(grid, 1);
  BeatGrid halved{.meter = grid.meter, .bpm = grid.bpm / 2, .steady = grid.steady};
  for (int beat = first_line % 2; beat < std::ssize(grid.beats); beat += 2)
    halved.beats.push_back(grid.beats[beat]);
  draw_even_bars(halved, first_line / 2);
  return halved;
}

BeatGrid with_double_tempo(const BeatGrid& grid) {
  if (grid.empty() || grid.bpm * 2 > kFastestBpm || 2 * std::ssize(grid.beats) > kMaxBeats) return grid;
  BeatGrid doubled{.meter = grid.meter, .bpm = grid.bpm * 2, .steady = grid.steady};
  for (int half = 0; half < 2 * std::ssize(grid.beats) - 1; ++half) {
    const int halves_into_bar = 2 * bar_place(grid, half / 2).beat + half % 2;
    if (halves_into_bar % grid.meter == 0) doubled.downbeats.push_back(half);
    doubled.beats.push_back(grid.time_of(half / 2.0));
  }
  return doubled;
}

BeatGrid with_bar_line_at(const BeatGrid& grid, double seconds, int meter) {
  if (grid.empty() || meter < 1 || meter > kMaxMeter) return grid;
  BeatGrid barred = grid;
  barred.meter = meter;
  const double last = static_cast<double>(grid.beats.size()) - 1;
  draw_even_bars(barred, static_cast<int>(std::clamp(std::round(grid.beat_at(seconds)), 0.0, last)));
  return barred;
}

BeatGrid shifted_by(const BeatGrid& grid, double seconds) {
  if (grid.empty()) return grid;
  BeatGrid shifted{.meter = grid.meter, .bpm = grid.bpm, .steady = grid.steady};
  for (int beat = 0; beat < std::ssize(grid.beats); ++beat) {
    if (grid.beats[beat] + seconds < 0) continue;
    if (std::ranges::binary_search(grid.downbeats, beat))
      shifted.downbeats.push_back(static_cast<int>(shifted.beats.size()));
    shifted.beats.push_back(grid.beats[beat] + seconds);
  }
  return shifted.beats.size() < 2 ? grid : shifted;
}

std::optional<BeatGrid> grid_from_taps(std::span<const double> taps, const BeatGrid& known, double seconds) {
  if (std::ssize(taps) < kFewestTaps) return std::nullopt;
  const auto barred = [&](const BeatGrid& grid) { return with_bar_line_at(grid, taps.front(), known.meter); };
  for (const BeatGrid& grid : {known, with_half_tempo(barred(known)), with_double_tempo(known)}) {
    if (fall_on_its_beats(taps, grid)) return barred(grid);
  }
  // The line of least squares through the taps, against their count.
  const auto count = static_cast<double>(taps.size());
  const double middle_tap = (count - 1) / 2;
  const double middle_time = std::accumulate(taps.begin(), taps.end(), 0.0) / count;
  double covariance = 0;
  double variance = 0;
  for (std::size_t tap = 0; tap < taps.size(); ++tap) {
    const double offset = static_cast<double>(tap) - middle_tap;
    covariance += offset * (taps[tap] - middle_time);
    variance += offset * offset;
  }
  const double period = covariance / variance;
  if (period < 60 / kFastestBpm || period > 60 / kSlowestBpm) return std::nullopt;
  return BeatGrid::regular(60 / period, middle_time - middle_tap * period, known.meter, seconds);
}

}  // namespace unbraid
