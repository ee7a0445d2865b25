#include "dsp/analysis/groove.h"

#include <cmath>

namespace unbraid::analysis {
namespace {

/// The accent that lies `fraction` of the way through each beat but the last.
Series accents_at(const Series& accents, std::span<const double> beats, double fraction,
                  double reach = kOnTime) {
  Series found;
  for (std::size_t beat = 0; beat + 1 < beats.size(); ++beat)
    found.push_back(peak_near(accents, std::lerp(beats[beat], beats[beat + 1], fraction), reach));
  return found;
}

/// Two bars at a time, since a bar of another length turns the pattern round.
double backbeat_of(std::span<const double> beats, const Accents& accents) {
  constexpr std::size_t kRun = 8;
  const Series on = accents_at(accents.players[snare], beats, 0);
  const Series off = accents_at(accents.players[snare], beats, 0.5);
  const Series kicks = accents_at(accents.players[kick], beats, 0);
  double found = 0;
  double possible = 0;
  for (std::size_t first = 0; first + kRun <= on.size(); ++first) {
    // Squares undo the root in the flux, which sets the snare further above the cymbals.
    const auto level = [first](const Series& hits, std::size_t place) {
      const float hit = (hits[first + place] + hits[first + place + 4]) / 2;
      return hit * hit;
    };
    const float back = std::min(level(on, 1), level(on, 3));
    const float front = (level(on, 0) + level(on, 2)) / 2;
    const float between = (level(off, 0) + level(off, 1) + level(off, 2) + level(off, 3)) / 4;
    const float low_front = std::max(level(kicks, 0), level(kicks, 2));
    const float low_back = (level(kicks, 1) + level(kicks, 3)) / 2;
    // A kick drum that is alone on every second beat reaches the snare's register too.
    const double is_snare = ramp((low_front + 0.02) / (low_back + 0.02), 0.3, 0.8);
    found += 2 * is_snare * std::max(0.0F, back - std::max(front, between));  // one start in two can match
    possible += std::max({level(on, 0), level(on, 1), level(on, 2), level(on, 3)}) + 0.15;
  }
  return possible > 0 ? found / possible : 0;
}

}  // namespace

Groove groove_of(std::span<const double> beats, const Accents& accents) {
  const auto pulse_at = [&](double fraction) {
    return mean_of(accents_at(accents.pulse, beats, fraction, 1));
  };
  const double on = pulse_at(0) + 0.01;
  const double divided = std::max({pulse_at(1.0 / 2), pulse_at(2.0 / 3), pulse_at(3.0 / 4)});
  // Eighths of a beat, or the swung halves of its halves.
  const double crowded =
      std::max((pulse_at(3.0 / 8) + pulse_at(7.0 / 8)) / 2, std::min(pulse_at(1.0 / 2), pulse_at(5.0 / 6)));
  return {.on_beat = mean_of(accents_at(accents.stress, beats, 0)),
          .backbeat = backbeat_of(beats, accents),
          .division = ramp(divided / on, 0.03, 0.25),
          .crowding = ramp(crowded / on, 0.08, 0.35)};
}

}  // namespace unbraid::analysis
