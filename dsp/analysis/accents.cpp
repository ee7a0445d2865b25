#include "dsp/analysis/accents.h"

#include <cmath>

namespace unbraid::analysis {
namespace {

constexpr auto kSecond = static_cast<Index>(kFrameRate);

/// What stands above the running mean, a little blurred, since no two players hit at just the same time.
Series peaks_of(const Series& onsets) {
  Series peaks = moving_mean(moving_mean(onsets, 1), 1);
  const Series floors = moving_mean(onsets, kSecond / 4);
  for (std::size_t frame = 0; frame < peaks.size(); ++frame)
    peaks[frame] = std::max(0.0F, peaks[frame] - floors[frame]);
  return peaks;
}

/// Brings the usual peak to 1, unless it is no higher than `faint`.
void level_out(Series& peaks, float faint) {
  constexpr float kCrest = 4;  // of a few onsets a second, over their RMS
  Series powers(peaks.size());
  std::ranges::transform(peaks, powers.begin(), [](float peak) { return peak * peak; });
  const auto overall = static_cast<float>(mean_of(powers));
  powers = moving_mean(powers, 4 * kSecond);
  for (std::size_t frame = 0; frame < peaks.size(); ++frame)
    peaks[frame] /= kCrest * std::sqrt(0.8F * std::max(0.0F, powers[frame]) + 0.2F * overall) + faint;
}

Series harmonic_changes(const Notes& notes, std::size_t pitch_frames) {
  constexpr double kReach = 0.4;  // seconds
  Series changes(pitch_frames);
  for (std::size_t frame = 0; frame < pitch_frames; ++frame)
    changes[frame] = notes.change_at(static_cast<double>(frame) / kPitchRate, kReach);
  return changes;
}

}  // namespace

Accents find_accents(const Features& features, const Notes& notes) {
  // By player: an onset that is about 20 dB below the usual one in a mix, and the weight in the pulse.
  constexpr std::array<float, kPlayers> kFaint{0.08F, 0.03F, 0.02F, 0.02F, 0.01F, 0.02F};
  constexpr std::array<double, kPlayers> kWeights{1, 1, 0.3, 0.7, 0.7, 0.3};
  constexpr double kHarmonyWeight = 2;

  Accents accents{.pulse = Series(features.attacks.size()),
                  .accompaniment = ramp(features.band.power, 0.02, 0.05)};
  for (int player = 0; player < kPlayers; ++player) {
    Series& own = accents.players[player];
    own = peaks_of(features.onsets[player]);
    level_out(own, kFaint[player]);
    for (std::size_t frame = 0; frame < own.size(); ++frame)
      accents.pulse[frame] += kWeights[player] * own[frame];
  }
  level_out(accents.pulse, 0.1F);

  const Series changes = harmonic_changes(notes, features.pitches.size());
  accents.stress = accents.pulse;
  for (std::size_t frame = 0; frame < accents.stress.size(); ++frame)
    accents.stress[frame] *=
        1 + kHarmonyWeight * value_at(changes, static_cast<double>(frame) / kPitchStride);
  level_out(accents.stress, 0.1F);
  return accents;
}

}  // namespace unbraid::analysis
