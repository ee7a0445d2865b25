#include "dsp/analysis/marked_beats.h"

#include <cmath>

#include "dsp/music/beat_grid.h"

namespace unbraid::analysis {
namespace {

std::vector<Index> likely_peaks(std::span<const float> odds) {
  constexpr Index kReach = 3;
  std::vector<Index> peaks;
  for (Index place = 0; place < std::ssize(odds); ++place) {
    const bool is_top = odds[place] > 0 && odds[place] == peak_near(odds, static_cast<double>(place), kReach);
    if (is_top && (peaks.empty() || place - peaks.back() > kReach)) peaks.push_back(place);
  }
  return peaks;
}

int nearest_of(const std::vector<Index>& beats, Index place) {
  const auto after = std::lower_bound(beats.begin() + 1, beats.end() - 1, place);
  const auto nearest = place - *(after - 1) <= *after - place ? after - 1 : after;
  return static_cast<int>(nearest - beats.begin());
}

int commonest_length(const std::vector<int>& downbeats) {
  std::array<int, kMaxMeter + 1> counts{};
  for (std::size_t bar = 1; bar < downbeats.size(); ++bar) {
    if (const int length = downbeats[bar] - downbeats[bar - 1]; length <= kMaxMeter) ++counts[length];
  }
  return std::ranges::max(counts) > 0 ? static_cast<int>(place_of_largest(counts)) : Bars().meter;
}

}  // namespace

MarkedBeats pick_beats(std::span<const float> beat_odds, std::span<const float> downbeat_odds, double rate) {
  const std::vector<Index> beats = likely_peaks(beat_odds);
  if (beats.size() < kFewestBeats) return {};
  MarkedBeats marked;
  for (const Index place : beats) {
    marked.beats.frames.push_back(static_cast<double>(place) / rate * kFrameRate);
    // This is twice the probability, less 1.
    marked.beats.confidence += std::tanh(beat_odds[place] / 2) / static_cast<double>(beats.size());
  }
  std::vector<int>& downbeats = marked.bars.downbeats;
  for (const Index place : likely_peaks(downbeat_odds)) {
    const int beat = nearest_of(beats, place);
    if (downbeats.empty() || downbeats.back() != beat) downbeats.push_back(beat);
  }
  marked.bars.meter = commonest_length(downbeats);
  return marked;
}

}  // namespace unbraid::analysis
