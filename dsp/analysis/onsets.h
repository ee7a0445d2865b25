#pragma once

#include <array>
#include <span>
#include <vector>

#include "dsp/analysis/features.h"
#include "dsp/signal/stft.h"

namespace unbraid::analysis {

/// Follows how the spectrum of one part rises from frame to frame, in bands a semitone wide.
class SpectralFlux {
 public:
  static constexpr Index kWindow = 1024;

  SpectralFlux();

  /// Takes the kWindow samples around the next frame.
  void advance(std::span<const float> samples);
  /// The mean over the bands between two frequencies, in Hz.
  float rise_between(double low, double high) const;

 private:
  Stft stft_;
  RealFft fft_;
  std::vector<Index> edges_;      // bins
  std::array<Series, 5> levels_;  // of each band: now, and in the frames before
};

constexpr Index kAttackWindow = 5 * kFrameHop;

/// `samples` are the kAttackWindow around a frame.
Attack steepest_attack(std::span<const float> samples);

}  // namespace unbraid::analysis
