#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dsp/signal/audio_buffer.h"
#include "dsp/signal/fft.h"

namespace unbraid {

/// Frequency against height, from 0 Hz at 0 to Nyquist at 1: linear in the bass, logarithmic above it.
struct FrequencyScale {
  double nyquist = 22050;

  double height_of(double hertz) const;
  double hertz_at(double height) const;
};

/// Columns of a spectrogram. Column `c` of tile `index` is centred in the hop from
/// `(index * kColumns + c) * hop`.
struct SpectrogramTile {
  static constexpr Index kColumns = 64;
  static constexpr Index kRows = 512;

  Frame hop = 0;
  Index index = 0;
  /// [rows, columns], lowest frequency first. 0 is nothing to see, and 255 is loud.
  std::array<std::uint8_t, kRows * kColumns> levels{};

  Frame start() const { return index * kColumns * hop; }
  Frame end() const { return start() + kColumns * hop; }
};

/// Turns windows of audio into columns. One thread uses it at a time.
class SpectrumAnalyser {
 public:
  explicit SpectrumAnalyser(int rate);

  Frame window_frames() const { return std::ssize(window_); }

  /// `audio` is one window long. The power of its channels is added.
  void analyse(ConstAudioView audio, SpectrogramTile& tile, Index column);

 private:
  struct Row {
    float first_bin;
    float last_bin;
    float tilt;  // a gain in power that rises with frequency, since music's falls
  };

  std::vector<float> window_;
  RealFft fft_;
  std::vector<Row> rows_;
  std::vector<float> power_;
};

}  // namespace unbraid
