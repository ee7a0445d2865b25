#include "dsp/analysis/groove.h"

#include <cmath>
#include <numeric>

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

/// One kind of sound on each beat, and half-way through it.
struct Hits {
  Series on;
  Series off;
};

/// The accents of `first`, and `share` times those of `second`. Squares undo the root in the flux.
Hits hits_of(std::span<const double> beats, const Series& first, const Series& second, float share) {
  const auto at = [&](double fraction) {
    Series hits = accents_at(first, beats, fraction);
    std::ranges::transform(hits, accents_at(second, beats, fraction), hits.begin(),
                           [share](float own, float added) {
                             const float hit = std::max(0.0F, own + share * added);
                             return hit * hit;
                           });
    return hits;
  };
  return {at(0), at(0.5)};
}

/// The mean of the two bars of four beats from `first`.
std::array<float, 4> usual_bar(const Series& hits, std::size_t first) {
  std::array<float, 4> bar{};
  for (std::size_t place = 0; place < bar.size(); ++place)
    bar[place] = (hits[first + place] + hits[first + place + bar.size()]) / 2;
  return bar;
}

double mean_accent_at(const Series& accents, std::span<const double> beats, double fraction) {
  return mean_of(accents_at(accents, beats, fraction, 1));
}

double kick_between_of(std::span<const double> beats, const Accents& accents) {
  constexpr double kFaintKick = 0.15;
  const auto kick_at = [&](double fraction) {
    return mean_accent_at(accents.players[kick], beats, fraction);
  };
  const double between = kick_at(0.5);
  return between / (std::max({kick_at(0), kick_at(0.25), between, kick_at(0.75)}) + kFaintKick);
}

double sameness_of(std::span<const double> beats, const Accents& accents) {
  double difference = 0;
  double sum = 0.01;
  for (const Series& player : accents.players) {
    const auto at = [&](double fraction) { return mean_accent_at(player, beats, fraction); };
    difference += std::abs(at(0) - at(0.5)) + at(0.25) + at(0.75);
    sum += at(0) + at(0.5);
  }
  return 1 - ramp(difference / sum, 0.05, 0.12);
}

constexpr Index kPlacesInBeat = 24;

/// A player's accents at kPlacesInBeat places in each beat but the last, less their mean.
Series pattern_of(const Series& accents, std::span<const double> beats) {
  Series pattern;
  for (std::size_t beat = 0; beat + 1 < beats.size(); ++beat) {
    for (Index place = 0; place < kPlacesInBeat; ++place) {
      const double fraction = static_cast<double>(place) / kPlacesInBeat;
      pattern.push_back(peak_near(accents, std::lerp(beats[beat], beats[beat + 1], fraction), 1));
    }
  }
  const auto mean = static_cast<float>(mean_of(pattern));
  for (float& accent : pattern) accent -= mean;
  return pattern;
}

double bars_repeat_of(std::span<const double> beats, const Accents& accents) {
  constexpr double kFaintPower = 0.01;
  const std::array patterns{pattern_of(accents.players[kick], beats),
                            pattern_of(accents.players[snare], beats)};
  const Index places = std::ssize(patterns.front());
  const auto shared_after = [&](Index lag_in_beats) {
    const Index lag = std::min(lag_in_beats * kPlacesInBeat, places);
    double sum = 0;
    for (const Series& pattern : patterns)
      sum = std::inner_product(pattern.begin() + lag, pattern.end(), pattern.begin(), sum);
    return sum / static_cast<double>(std::max(places - lag, places / 2));
  };
  return std::max(shared_after(3), shared_after(4)) / (shared_after(0) + kFaintPower);
}

/// The square of the octaves from one note to a beat. It fades to 0 for a player who is not heard.
double off_pace_of(const Series& accents, std::span<const double> beats) {
  const Index first = std::max<Index>(1, std::llround(beats.front()));
  const Index end = std::min<Index>(std::ssize(accents) - 1, std::llround(beats.back()));
  double notes = 0;
  double power = 0;
  for (Index frame = first; frame < end; ++frame) {
    const float accent = accents[frame];
    if (accent > accents[frame - 1] && accent >= accents[frame + 1]) notes += ramp(accent, 0.15, 0.45);
    power += accent * accent;
  }
  const double presence = ramp(std::sqrt(power / (beats.back() - beats.front())), 0, 0.2);
  const double octaves = std::log2(notes / static_cast<double>(beats.size() - 1) + 0.1);
  return presence * octaves * octaves;
}

}  // namespace

// Two bars at a time, since a bar of another length turns the pattern round.
double backbeat_of(std::span<const double> beats, const Accents& accents) {
  constexpr float kKickInSnare = 0.25;
  constexpr float kBassAsKick = 0.5;
  constexpr float kFaintSnare = 0.1;
  const Hits highs = hits_of(beats, accents.players[snare], accents.players[kick], -kKickInSnare);
  const Hits lows = hits_of(beats, accents.players[kick], accents.players[bass], kBassAsKick);
  double found = 0;
  double possible = 0;
  for (std::size_t first = 0; first + 8 <= highs.on.size(); ++first) {
    const std::array high = usual_bar(highs.on, first);
    const double back = std::min(high[1], high[3]);
    const double elsewhere = std::max<double>((high[0] + high[2]) / 2, mean_of(usual_bar(highs.off, first)));
    // The snare drum answers something low on the first beat or the third.
    const std::array low = usual_bar(lows.on, first);
    const float lowest = std::max(std::ranges::max(low), std::ranges::max(usual_bar(lows.off, first)));
    const double answers = ramp(std::max(low[0], low[2]) / (lowest + 0.01), 0.3, 0.7);
    found += 2 * answers * std::max(0.0, back - elsewhere);  // only one start in two can match
    possible += std::ranges::max(high) + kFaintSnare;
  }
  return possible > 0 ? found / possible : 0;
}

Groove groove_of(std::span<const double> beats, const Accents& accents) {
  const auto pulse_at = [&](double fraction) { return mean_accent_at(accents.pulse, beats, fraction); };
  const auto off_pace = [&](Player player) { return off_pace_of(accents.players[player], beats); };
  const double on = pulse_at(0) + 0.01;
  const double early = std::max(pulse_at(1.0 / 4), pulse_at(1.0 / 3));
  const double late = std::max(pulse_at(2.0 / 3), pulse_at(3.0 / 4));
  const double divided = std::max(pulse_at(1.0 / 2), late);
  // Eighths of a beat, or the swung halves of its halves.
  const double crowded =
      std::max((pulse_at(3.0 / 8) + pulse_at(7.0 / 8)) / 2, std::min(pulse_at(1.0 / 2), pulse_at(5.0 / 6)));
  return {.on_beat = mean_of(accents_at(accents.stress, beats, 0)),
          .backbeat = backbeat_of(beats, accents),
          .division = ramp(divided / on, 0.03, 0.25),
          .evenness = ramp(pulse_at(1.0 / 2) / on, 0.45, 0.8),
          .sameness = sameness_of(beats, accents),
          .crowding = ramp(crowded / on, 0.08, 0.35),
          .lean = std::clamp((late - early) / on, -1.0, 1.0),
          .kick_between = kick_between_of(beats, accents),
          .bars_repeat = bars_repeat_of(beats, accents),
          .off_pace = 0.4 * off_pace(cymbals) + 0.4 * off_pace(bass) + 0.2 * off_pace(other)};
}

}  // namespace unbraid::analysis
