#include "dsp/analysis/bars.h"

#include <cmath>
#include <numeric>

#include "dsp/analysis/groove.h"

namespace unbraid::analysis {
namespace {

constexpr int kLongestBar = 7;

/// The length in frames of a beat. The last is taken to be as long as the one before.
double length_of_beat(std::span<const double> beats, std::size_t beat) {
  const std::size_t next = std::min(beat + 1, beats.size() - 1);
  return beats[next] - beats[next - 1];
}

/// One value for each beat, less the mean of its neighbours.
template <class Measure>
Series contrast_by_beat(std::span<const double> beats, const Measure& measure) {
  constexpr Index kNeighbours = 12;
  Series values(beats.size());
  for (std::size_t beat = 0; beat < beats.size(); ++beat)
    values[beat] = measure(beats[beat], length_of_beat(beats, beat));
  const Series means = moving_mean(values, kNeighbours);
  std::ranges::transform(values, means, values.begin(), std::minus());
  return values;
}

Series hits_by_beat(std::span<const double> beats, const Series& accents, double fraction = 0) {
  return contrast_by_beat(beats, [&](double frame, double length) {
    return peak_near(accents, frame + fraction * length, length / 8);
  });
}

/// In units of its own spread, unless that is too small to mean anything.
Series changes_by_beat(std::span<const double> beats, const Notes& notes, double reach_in_beats) {
  Series changes = contrast_by_beat(beats, [&](double frame, double length) {
    const double reach = reach_in_beats * length;
    return frame < reach / 2 ? 0 : notes.change_at(frame / kFrameRate, reach / kFrameRate);
  });
  const double power = std::inner_product(changes.begin(), changes.end(), changes.begin(), 0.0);
  const auto spread = static_cast<float>(std::sqrt(power / static_cast<double>(changes.size())) + 0.03);
  for (float& change : changes) change /= spread;
  return changes;
}

/// The correlation of some measures with themselves, `lag` beats later.
double recurrence(const std::vector<Series>& measures, Index lag) {
  const Index pairs = std::ssize(measures.front()) - lag;
  if (pairs < lag) return 0;
  double shared = 0;
  double power = 0.05 * static_cast<double>(pairs);  // so that a metronome's rounding is no pattern
  for (const Series& values : measures) {
    for (Index beat = 0; beat < pairs; ++beat) {
      shared += values[beat] * values[beat + lag];
      power += (values[beat] * values[beat] + values[beat + lag] * values[beat + lag]) / 2;
    }
  }
  return shared / power;
}

int find_meter(std::span<const double> beats, const Accents& accents, const std::vector<Series>& changes) {
  std::vector<Series> hits;
  for (const Player player : {kick, snare, cymbals, bass, other}) {
    for (const double fraction : {0.0, 0.25, 0.5, 0.75})
      hits.push_back(hits_by_beat(beats, accents.players[player], fraction));
  }
  const auto fit_of = [&](int meter) {
    return (recurrence(hits, meter) + recurrence(hits, 2 * meter) + recurrence(changes, meter) +
            recurrence(changes, 2 * meter)) /
           4;
  };
  int best = 4;
  double best_fit = std::max(0.0, fit_of(best));
  for (const auto& [meter, rarity] : {std::pair{3, 0.06}, {5, 0.15}, {kLongestBar, 0.15}}) {
    const double fit = fit_of(meter) - rarity;
    if (fit <= best_fit) continue;
    best = meter;
    best_fit = fit;
  }
  return best;
}

/// For each beat, the evidence that it has each place in the bar.
using PlaceScores = std::vector<std::array<double, kLongestBar>>;

PlaceScores score_places(std::span<const double> beats, int meter, const Accents& accents,
                         const std::vector<Series>& changes) {
  std::array<Series, kPlayers> hits;
  for (int player = 0; player < kPlayers; ++player)
    hits[player] = hits_by_beat(beats, accents.players[player]);
  const double backbeat = meter == 4 ? ramp(backbeat_of(beats, accents), 0.05, 0.3) : 0;

  PlaceScores scores(beats.size());
  for (std::size_t beat = 0; beat < beats.size(); ++beat) {
    const double harmony = 0.3 * changes[0][beat] + 0.4 * changes[1][beat] + 0.3 * changes[2][beat];
    const double weight = hits[kick][beat] + 0.7 * hits[bass][beat] + 0.3 * hits[other][beat] +
                          0.3 * hits[cymbals][beat] + 0.1 * hits[snare][beat];
    scores[beat][0] = harmony + weight;
    if (meter != 4) continue;
    scores[beat][2] = 0.3 * (harmony + weight);
    scores[beat][1] = 1.5 * backbeat * hits[snare][beat];
    scores[beat][3] = scores[beat][1];
  }
  scores.front()[0] += 2;  // most songs start on a bar line
  return scores;
}

/// The best path through the places of the bar, on which a bar may end early or have a beat more, at a cost.
std::vector<int> count_bars(const PlaceScores& scores, int meter) {
  constexpr double kOddBarCost = 9;
  std::vector<std::array<int, kLongestBar>> origins(scores.size());
  std::array<double, kLongestBar> totals = scores.front();
  for (std::size_t beat = 1; beat < scores.size(); ++beat) {
    const std::array<double, kLongestBar> earlier = totals;
    for (int place = 0; place < meter; ++place) {
      origins[beat][place] = (place + meter - 1) % meter;
      totals[place] = earlier[origins[beat][place]];
    }
    const auto allow = [&](int from, int to) {
      if (earlier[from] - kOddBarCost <= totals[to]) return;
      totals[to] = earlier[from] - kOddBarCost;
      origins[beat][to] = from;
    };
    for (int from = 1; from < meter - 1; ++from) allow(from, 0);
    allow(meter - 1, meter - 1);
    for (int place = 0; place < meter; ++place) totals[place] += scores[beat][place];
  }
  std::vector<int> downbeats;
  auto place = static_cast<int>(place_of_largest(std::span(totals).first(meter)));
  for (auto beat = static_cast<int>(scores.size()) - 1; beat >= 0; --beat) {
    if (place == 0) downbeats.push_back(beat);
    place = origins[beat][place];
  }
  std::ranges::reverse(downbeats);
  return downbeats;
}

}  // namespace

Bars find_bars(std::span<const double> beats, const Accents& accents, const Notes& notes) {
  std::vector<Series> changes{changes_by_beat(beats, notes, 1), changes_by_beat(beats, notes, 2)};
  const int meter = find_meter(beats, accents, changes);
  changes.push_back(changes_by_beat(beats, notes, meter));
  return {meter, count_bars(score_places(beats, meter, accents, changes), meter)};
}

}  // namespace unbraid::analysis
