#include "dsp/analysis/beat_timing.h"

#include <cmath>
#include <optional>

namespace unbraid::analysis {
namespace {

/// When a beat was played.
struct Hit {
  double time = 0;    // seconds
  double weight = 0;  // nearly 0 if nothing was
};

/// Times that are evenly spaced.
struct Line {
  double start = 0;
  double period = 0;

  double at(Index beat) const { return start + period * static_cast<double>(beat); }
};

Hit hit_near(double beat, const Features& features, const Accents& accents) {
  constexpr double kUnplayed = 0.01;
  // The flux peaks as a note enters the window, a little before it reaches the centre.
  constexpr double kFluxLead = 0.2;  // frames
  const Index frames = std::ssize(accents.pulse);
  const Index first = std::clamp<Index>(std::llround(beat - kOnTime), 0, frames - 1);
  const Index last = std::clamp<Index>(std::llround(beat + kOnTime), first, frames - 1);
  const Index top = first + place_of_largest(std::span(accents.pulse).subspan(first, last - first + 1));
  const double strength = std::min(1.0F, accents.pulse[top]);
  if (strength < 0.1) return {beat / kFrameRate, kUnplayed};

  Index steepest = top;
  for (Index frame = std::max<Index>(0, top - 2); frame <= std::min(frames - 1, top + 2); ++frame) {
    if (features.attacks[frame].rise > features.attacks[steepest].rise) steepest = frame;
  }
  if (const Attack& attack = features.attacks[steepest]; attack.rise > 0)
    return {(static_cast<double>(steepest) + attack.offset) / kFrameRate, strength};
  const auto centre = static_cast<double>(top);
  const double offset = vertex_offset(value_at(accents.pulse, centre - 1), accents.pulse[top],
                                      value_at(accents.pulse, centre + 1));
  return {(centre + offset + kFluxLead) / kFrameRate, 0.3 * strength};
}

/// By least squares, over the hits in [first, end), each weighted further by `closeness(beat)`.
template <class Closeness>
Line fit_line(std::span<const Hit> hits, Index first, Index end, const Closeness& closeness) {
  double weights = 0;
  double mean_beat = 0;
  double mean_time = 0;
  for (Index beat = first; beat < end; ++beat) {
    const double weight = hits[beat].weight * closeness(beat);
    weights += weight;
    mean_beat += weight * static_cast<double>(beat);
    mean_time += weight * hits[beat].time;
  }
  mean_beat /= weights;
  mean_time /= weights;
  double covariance = 0;
  double variance = 0;
  for (Index beat = first; beat < end; ++beat) {
    const double weight = hits[beat].weight * closeness(beat);
    const double distance = static_cast<double>(beat) - mean_beat;
    covariance += weight * distance * (hits[beat].time - mean_time);
    variance += weight * distance * distance;
  }
  const double period = covariance / variance;
  return {mean_time - period * mean_beat, period};
}

/// A line that stray hits do not pull.
Line fit_robustly(std::span<const Hit> hits) {
  Line line = fit_line(hits, 0, std::ssize(hits), [](Index) { return 1.0; });
  for (const double tolerance : {0.1, 0.05, 0.03, 0.02, 0.01, 0.01}) {  // seconds
    line = fit_line(hits, 0, std::ssize(hits), [&](Index beat) {
      const double miss = (hits[beat].time - line.at(beat)) / tolerance;
      return 1 / (1 + miss * miss);
    });
  }
  return line;
}

/// A player who follows a click strays from it, but comes back within a few bars.
bool keeps_to(const Line& line, std::span<const Hit> hits) {
  constexpr Index kRun = 8;        // beats
  constexpr double kNear = 0.015;  // seconds
  constexpr double kAstray = 0.05;
  double total = 0;
  double near = 0;
  double astray = 0;
  for (Index first = 0; first < std::ssize(hits); first += kRun) {
    double weights = 0;
    double misses = 0;
    for (Index beat = first; beat < std::min(first + kRun, std::ssize(hits)); ++beat) {
      weights += hits[beat].weight;
      misses += hits[beat].weight * (hits[beat].time - line.at(beat));
    }
    total += weights;
    if (std::abs(misses) < kNear * weights) near += weights;
    if (std::abs(misses) > kAstray * weights) astray += weights;
  }
  return near > 0.85 * total && astray < 0.03 * total;
}

/// The roundest tempo that moves neither end of the song by more than the error of the measurement.
double roundest_bpm(const Line& line, std::span<const Hit> hits) {
  std::vector<double> misses;
  misses.reserve(hits.size());
  for (Index beat = 0; beat < std::ssize(hits); ++beat)
    misses.push_back(std::abs(hits[beat].time - line.at(beat)));
  const auto count = static_cast<double>(hits.size());
  const double tolerance = 0.001 + 6 * median_of(misses) / std::sqrt(count);  // seconds
  for (const double steps : {1, 2, 10, 100, 1000}) {
    const double bpm = std::round(steps * 60 / line.period) / steps;
    const double leeway = steps == 1 ? 2 : 1;  // nearly every click is set to a whole number
    if (std::abs(60 / bpm - line.period) * count / 2 < leeway * tolerance) return bpm;
  }
  return 60 / line.period;
}

BeatGrid steady_grid(const Line& line, std::span<const Hit> hits) {
  BeatGrid grid{.bpm = roundest_bpm(line, hits), .steady = true};
  const double period = 60 / grid.bpm;
  const double start = line.start + (line.period - period) * static_cast<double>(hits.size() - 1) / 2;
  for (Index beat = 0; beat < std::ssize(hits); ++beat) grid.beats.push_back(Line{start, period}.at(beat));
  return grid;
}

/// Each beat lies on the line through its neighbours, but never far from a clear hit of its own.
BeatGrid drifting_grid(std::span<const Hit> hits) {
  constexpr Index kReach = 2;            // beats
  constexpr double kLargestSlip = 0.02;  // seconds
  const Index count = std::ssize(hits);
  BeatGrid grid;
  for (Index beat = 0; beat < count; ++beat) {
    const Line line = fit_line(hits, std::max<Index>(0, beat - kReach), std::min(count, beat + kReach + 1),
                               [beat](Index near) { return std::pow(0.4, std::abs(near - beat)); });
    grid.beats.push_back(
        std::clamp(line.at(beat), hits[beat].time - kLargestSlip, hits[beat].time + kLargestSlip));
  }
  const Index span = std::min<Index>(8, count - 1);
  std::vector<double> periods;
  for (Index beat = span; beat < count; ++beat)
    periods.push_back((grid.beats[beat] - grid.beats[beat - span]) / static_cast<double>(span));
  grid.bpm = std::round(600 / std::max(median_of(periods), 0.05)) / 10;
  return grid;
}

}  // namespace

BeatGrid time_beats(std::span<const double> beats, const Features& features, const Accents& accents) {
  std::vector<Hit> hits;
  hits.reserve(beats.size());
  for (const double beat : beats) hits.push_back(hit_near(beat, features, accents));
  const Line line = fit_robustly(hits);
  BeatGrid grid = keeps_to(line, hits) ? steady_grid(line, hits) : drifting_grid(hits);
  // Two that a network put close together may have moved to the same hit.
  constexpr double kClosest = 0.05;  // seconds
  double earliest = 0;
  for (double& beat : grid.beats) {
    beat = std::max(beat, earliest);
    earliest = beat + kClosest;
  }
  return grid;
}

}  // namespace unbraid::analysis
