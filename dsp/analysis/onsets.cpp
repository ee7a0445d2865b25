#include "dsp/analysis/onsets.h"

#include <cmath>
#include <numbers>

namespace unbraid::analysis {

// The gain gives a sine of RMS 1 a bin of about 1.
SpectralFlux::SpectralFlux()
    : stft_(hann_window(kWindow), kFrameHop, 0, 2 * std::numbers::sqrt2_v<float> / kWindow), fft_(kWindow) {
  const double semitone = std::exp2(1.0 / kPitchClasses);
  for (Index bin = 2; bin < stft_.bins(); bin = std::max<Index>(bin + 1, std::llround(bin * semitone)))
    edges_.push_back(bin);
  levels_.fill(Series(edges_.size() - 1));
}

// The root of the amplitude is near to loudness. Unlike a logarithm, it keeps an accent above a ghost note.
void SpectralFlux::advance(std::span<const float> samples) {
  stft_.analyse(samples, 0, Edge::zeros, fft_);
  std::ranges::rotate(levels_, levels_.end() - 1);
  const std::span<const Complex> bins = fft_.bins();
  for (std::size_t band = 0; band + 1 < edges_.size(); ++band) {
    float power = 0;
    for (Index bin = edges_[band]; bin < edges_[band + 1]; ++bin)
      power += bins[bin].real() * bins[bin].real() + bins[bin].imag() * bins[bin].imag();
    levels_[0][band] = std::sqrt(std::sqrt(power));
  }
}

// Partials that share a band beat against each other, so a rise must pass the highest of three earlier
// frames.
float SpectralFlux::rise_between(double low, double high) const {
  const auto band_at = [this](double hertz) {
    const auto bin = static_cast<Index>(std::ceil(hertz * kWindow / kListeningRate));
    return std::lower_bound(edges_.begin(), edges_.end() - 1, bin) - edges_.begin();
  };
  const Index first = band_at(low);
  const Index last = band_at(high);
  float rise = 0;
  for (Index band = first; band < last; ++band) {
    const float before = std::max({levels_[2][band], levels_[3][band], levels_[4][band]});
    rise += std::max(0.0F, levels_[0][band] - before);
  }
  return rise / static_cast<float>(last - first);
}

Attack steepest_attack(std::span<const float> samples) {
  constexpr Index kTicksPerFrame = 10;  // a tick is a millisecond
  constexpr Index kTick = kFrameHop / kTicksPerFrame;
  constexpr Index kTicks = kAttackWindow / kTick;
  constexpr Index kTicksBefore = 15;
  constexpr Index kTicksAfter = 4;

  // Of the slope, in which a hit stands out from the low notes that are held under it.
  std::array<float, kTicks> powers{};
  for (Index sample = 1; sample < kAttackWindow; ++sample) {
    const float slope = samples[sample] - samples[sample - 1];
    powers[sample / kTick] += slope * slope;
  }
  const auto level_of = [&powers](Index first, Index count) {
    return static_cast<float>(std::sqrt(mean_of(std::span(powers).subspan(first, count))));
  };
  Attack steepest;
  for (Index tick = (kTicks - kTicksPerFrame) / 2; tick < (kTicks + kTicksPerFrame) / 2; ++tick) {
    const float rise = level_of(tick, kTicksAfter) - 2 * level_of(tick - kTicksBefore, kTicksBefore);
    const Index from_centre = tick - kTicks / 2;
    if (rise > steepest.rise) steepest = {static_cast<float>(from_centre) / kTicksPerFrame, rise};
  }
  return steepest;
}

}  // namespace unbraid::analysis
