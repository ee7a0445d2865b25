#include "dsp/signal/mel.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace unbraid {
namespace {

constexpr Index kColumnsPerRead = 2048;
constexpr double kMelKnee = 700;  // Hz

std::vector<float> centred_window(const MelSettings& settings) {
  std::vector<float> window(settings.fft_size);
  std::ranges::copy(hann_window(settings.window), window.begin() + (settings.fft_size - settings.window) / 2);
  return window;
}

}  // namespace

MelSpectrogram::MelSpectrogram(const MelSettings& settings)
    : stft_(centred_window(settings), settings.hop, settings.fft_size / 2) {
  const auto corner = [&](Index index) {  // in bins
    const double share = static_cast<double>(index) / static_cast<double>(settings.bands + 1);
    const double hertz = kMelKnee * (std::pow(1 + settings.layout_rate / 2 / kMelKnee, share) - 1);
    return hertz / settings.layout_rate * static_cast<double>(settings.fft_size);
  };
  for (Index band = 0; band < settings.bands; ++band) {
    const double low = corner(band);
    const double peak = corner(band + 1);
    const double high = corner(band + 2);
    Triangle& triangle = triangles_.emplace_back(Triangle{static_cast<Index>(std::ceil(low))});
    for (Index bin = triangle.first_bin; bin < stft_.bins() && static_cast<double>(bin) < high; ++bin) {
      const auto at = static_cast<double>(bin);
      triangle.weights.push_back(
          static_cast<float>(std::min((at - low) / (peak - low), (high - at) / (high - peak))));
    }
  }
}

void MelSpectrogram::sum_bands(std::span<const Complex> bins, float* bands) const {
  for (const auto& [first_bin, weights] : triangles_) {
    float sum = 0;
    for (Index index = 0; index < std::ssize(weights); ++index) {
      const Complex bin = bins[first_bin + index];
      sum += weights[index] * (bin.real() * bin.real() + bin.imag() * bin.imag());
    }
    *bands++ = sum;
  }
}

std::vector<float> MelSpectrogram::of(AudioSource& source, const Workers& workers) const {
  const AudioShape shape = source.shape();
  if (shape.frames == 0) return {};
  const Index hop = stft_.hop();
  const Index columns = 1 + shape.frames / hop;
  // With this much read on each side, only the true ends of the signal are ever reflected.
  const Index margin = ceil_div(stft_.size() / 2, hop) + 1;
  std::vector<float> powers(columns * triangles_.size());
  std::vector<std::optional<RealFft>> ffts(workers.threads());
  AudioBuffer audio;
  for (Index first = 0; first < columns; first += kColumnsPerRead) {
    const Index count = std::min(kColumnsPerRead, columns - first);
    const Index origin = std::max<Index>(first - margin, 0);
    const Frame end = std::min<Frame>((first + count + margin) * hop, shape.frames);
    source.read(origin * hop, audio.reshape(shape.channels, end - origin * hop));
    workers.for_each(count, [&](Index column, int slot) {
      std::optional<RealFft>& own = ffts[slot];
      RealFft& fft = own ? *own : own.emplace(stft_.size());
      stft_.analyse(audio[0], first + column - origin, Edge::reflect, fft);
      sum_bands(fft.bins(), &powers[(first + column) * triangles_.size()]);
    });
  }
  return powers;
}

}  // namespace unbraid
