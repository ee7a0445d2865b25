#include "dsp/analysis/groove.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "dsp/analysis/harmony.h"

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

/// The mean of every `cycle`th value, from the start that makes it largest.
double strongest_place(std::span<const float> values, std::size_t cycle) {
  double strongest = std::numeric_limits<double>::lowest();
  for (std::size_t place = 0; place < std::min(cycle, values.size()); ++place) {
    double sum = 0;
    double count = 0;
    for (std::size_t beat = place; beat < values.size(); beat += cycle, ++count) sum += values[beat];
    strongest = std::max(strongest, sum / count);
  }
  return strongest;
}

/// The mean of a measure over stretches of up to ten bars, since an odd bar moves every later one.
template <class Measure>
double mean_by_phrase(std::span<const float> values, const Measure& measure) {
  constexpr Index kLongestPhrase = 40;  // beats
  const Index count = std::ssize(values);
  const Index phrases = ceil_div(count, kLongestPhrase);
  double sum = 0;
  for (Index phrase = 0; phrase < phrases; ++phrase) {
    const Index first = count * phrase / phrases;
    sum += measure(values.subspan(first, count * (phrase + 1) / phrases - first));
  }
  return sum / static_cast<double>(phrases);
}

/// A kick drum may be syncopated, but its surest place is the first beat or the third.
double kick_on_beats_of(std::span<const double> beats, const Accents& accents) {
  const auto surest_at = [&](double fraction) {
    return mean_by_phrase(accents_at(accents.players[kick], beats, fraction, 2),
                          [](std::span<const float> hits) { return strongest_place(hits, 2); });
  };
  return surest_at(0) - std::max({surest_at(0.25), surest_at(0.5), surest_at(0.75)});
}

double share_sounded(std::span<const double> beats, const Accents& accents) {
  constexpr float kHeard = 0.1F;
  Series sounded = accents_at(accents.pulse, beats, 0);
  for (float& accent : sounded) accent = accent > kHeard ? 1 : 0;
  return mean_of(sounded);
}

/// The strength of the notes late in each beat, as a share of that on it.
double sustain_of(std::span<const double> beats, const Accents& accents) {
  constexpr double kFaint = 0.2;
  const auto strength_at = [&](double fraction) {
    double sum = 0;
    for (std::size_t beat = 0; beat + 1 < beats.size(); ++beat) {
      const auto place =
          static_cast<std::size_t>(std::lerp(beats[beat], beats[beat + 1], fraction) / kPitchStride);
      const FineChroma& notes = accents.pitches[std::min(place, accents.pitches.size() - 1)].notes;
      sum += std::accumulate(notes.begin(), notes.end(), 0.0);
    }
    return sum / static_cast<double>(beats.size() - 1);
  };
  return strength_at(0.65) / (strength_at(0.1) + kFaint);
}

/// 0 where `reach` passes far beyond the song's ends.
float chord_change_at(const Accents& accents, double frame, double reach) {
  const bool is_inside =
      frame > 0.6 * reach && frame + 0.6 * reach < static_cast<double>(accents.pulse.size());
  return is_inside ? change_at(accents.pitches, frame, reach).chord : 0;
}

/// Squares let a few new chords outweigh many passing notes.
double chords_on_beats_of(std::span<const double> beats, const Accents& accents) {
  constexpr double kReach = 0.25 * kFrameRate;
  constexpr double kFaint = 1e-4;
  const auto power_at = [&](double fraction) {
    double sum = 0;
    for (std::size_t beat = 0; beat + 1 < beats.size(); ++beat)
      sum += std::pow(chord_change_at(accents, std::lerp(beats[beat], beats[beat + 1], fraction), kReach), 2);
    return sum / static_cast<double>(beats.size() - 1);
  };
  const double on = power_at(0);
  const double off = power_at(0.5);
  return (on - off) / (on + off + kFaint);
}

/// A few bars agree by chance, so they count for less than many.
double chords_on_bars_of(std::span<const double> beats, const Accents& accents) {
  constexpr double kReach = 2;         // beats
  constexpr double kWaltzShare = 0.7;  // bars of three are the rarer
  constexpr double kFaint = 0.02;
  constexpr double kUsualBeats = 25;
  Series changes;
  for (std::size_t beat = 0; beat + 1 < beats.size(); ++beat)
    changes.push_back(chord_change_at(accents, beats[beat], kReach * (beats[beat + 1] - beats[beat])));
  return mean_by_phrase(changes, [](std::span<const float> phrase) {
    const auto count = static_cast<double>(phrase.size());
    const double mean = mean_of(phrase);
    const double power = std::inner_product(phrase.begin(), phrase.end(), phrase.begin(), 0.0) / count;
    const double spread = std::sqrt(std::max(0.0, power - mean * mean));
    const double lead =
        std::max(strongest_place(phrase, 4) - mean, kWaltzShare * (strongest_place(phrase, 3) - mean));
    return lead / (spread + kFaint) * std::sqrt(count / kUsualBeats);
  });
}

}  // namespace

/// Two bars at a time, since a bar of another length turns the pattern round.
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
  const auto pulse_at = [&](double fraction) {
    return mean_of(accents_at(accents.pulse, beats, fraction, 1));
  };
  const double on = pulse_at(0) + 0.01;
  const double divided = std::max({pulse_at(1.0 / 2), pulse_at(2.0 / 3), pulse_at(3.0 / 4)});
  const double thirds = std::min(pulse_at(1.0 / 3), pulse_at(2.0 / 3));
  // Eighths of a beat, or the swung halves of its halves.
  const double crowded =
      std::max((pulse_at(3.0 / 8) + pulse_at(7.0 / 8)) / 2, std::min(pulse_at(1.0 / 2), pulse_at(5.0 / 6)));
  const double sounded = share_sounded(beats, accents);
  return {.on_beat = mean_of(accents_at(accents.stress, beats, 0)),
          .silence = 1 - ramp(sounded, 0, 0.4),
          .backbeat = backbeat_of(beats, accents),
          .crowding = ramp(crowded / on, 0.08, 0.35),
          .bareness = ramp(sounded, 0.5, 0.8) * (1 - ramp(divided / on, 0.03, 0.25)) *
                      (1 - ramp(sustain_of(beats, accents), 0.05, 0.25)),
          .halving = std::clamp((pulse_at(1.0 / 2) - thirds) / on, -1.0, 1.0),
          .kick_on_beats = kick_on_beats_of(beats, accents),
          .chords_on_beats = chords_on_beats_of(beats, accents),
          .chords_on_bars = chords_on_bars_of(beats, accents)};
}

}  // namespace unbraid::analysis
