#pragma once

#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/stft.h"

namespace unbraid {

struct MelSettings {
  Index fft_size = 0;
  Index window = 0;  // a periodic Hann window, centred in the transform
  Index hop = 0;
  Index bands = 0;
  double layout_rate = 0;  // Hz: the rate that the bands are laid out for
};

/// Unscaled power in HTK mel triangles of height 1. Column `t` is centred on sample `t * hop`, and the signal
/// is reflected at its ends.
class MelSpectrogram {
 public:
  explicit MelSpectrogram(const MelSettings& settings);

  /// [1 + frames / hop, bands] for the first channel of `source`, or nothing if that is empty.
  std::vector<float> of(AudioSource& source, const Workers& workers = {}) const;

 private:
  struct Triangle {
    Index first_bin = 0;
    std::vector<float> weights;
  };

  void sum_bands(std::span<const Complex> bins, float* bands) const;

  Stft stft_;
  std::vector<Triangle> triangles_;
};

}  // namespace unbraid
