#include "dsp/music/beat_grid.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <functional>

#include "dsp/base/error.h"
#include "dsp/base/index.h"

namespace unbraid {

BeatGrid BeatGrid::regular(double bpm, double downbeat, int meter, double seconds) {
  assert(bpm > 0 && meter > 0);
  BeatGrid grid{.meter = meter, .bpm = bpm, .steady = true};
  const double period = 60 / bpm;
  constexpr double kRounding = 1e-9;  // in beats, so that one at time 0 is kept
  auto beat = static_cast<Index>(std::ceil(-downbeat / period - kRounding));
  for (; std::ssize(grid.beats) < kMaxBeats; ++beat) {
    const double time = std::max(0.0, downbeat + static_cast<double>(beat) * period);
    if (time >= seconds && grid.beats.size() >= 2) break;
    if (beat % meter == 0) grid.downbeats.push_back(static_cast<int>(grid.beats.size()));
    grid.beats.push_back(time);
  }
  return grid;
}

std::vector<double> BeatGrid::downbeat_times() const {
  std::vector<double> times;
  times.reserve(downbeats.size());
  for (const int beat : downbeats) times.push_back(beats[beat]);
  return times;
}

double BeatGrid::beat_at(double seconds) const {
  assert(beats.size() >= 2);
  const auto after = std::upper_bound(beats.begin() + 1, beats.end() - 1, seconds);
  const auto before = after - 1;
  return static_cast<double>(before - beats.begin()) + (seconds - *before) / (*after - *before);
}

double BeatGrid::time_of(double beat) const {
  assert(beats.size() >= 2);
  const double whole = std::clamp(std::floor(beat), 0.0, static_cast<double>(beats.size() - 2));
  const auto before = static_cast<std::size_t>(whole);
  return std::lerp(beats[before], beats[before + 1], beat - whole);
}

void BeatGrid::validate() const {
  if (beats.size() == 1 || std::ssize(beats) > kMaxBeats) throw Error("there are too few beats or too many");
  const auto is_time = [](double seconds) { return std::isfinite(seconds) && seconds >= 0; };
  if (!std::ranges::all_of(beats, is_time) ||
      std::ranges::adjacent_find(beats, std::greater_equal()) != beats.end())
    throw Error("the beats are not in order");
  const auto is_beat = [this](int beat) { return beat >= 0 && beat < std::ssize(beats); };
  if (!std::ranges::all_of(downbeats, is_beat) ||
      std::ranges::adjacent_find(downbeats, std::greater_equal()) != downbeats.end())
    throw Error("the bar lines are not beats in order");
  if (meter < 1 || meter > kMaxMeter) throw Error("the meter is out of range");
  if (!std::isfinite(bpm) || (!empty() && bpm <= 0)) throw Error("the tempo is out of range");
}

}  // namespace unbraid
