#include "model/roformer/spectrum.h"

#include <algorithm>
#include <cmath>

namespace unbraid::roformer {
namespace {

Stft stft_for(const Config& config) {
  std::vector<float> window(config.fft_size);
  std::ranges::copy(hann_window(config.window), window.begin() + (config.fft_size - config.window) / 2);
  const float gain = config.stft_normalised ? 1 / std::sqrt(static_cast<float>(config.fft_size)) : 1;
  return {std::move(window), config.hop, config.fft_size / 2, gain};
}

}  // namespace

Spectrum::Spectrum(const Config& config, std::vector<ColumnRun> bands)
    : stft_(stft_for(config)),
      values_per_bin_(config.values_per_bin()),
      bands_(std::move(bands)),
      shares_(config.bins()) {
  for (const ColumnRun& band : bands_) {
    for (Index bin = band.first; bin < band.first + band.count; ++bin) shares_[bin] += 1;
  }
  for (float& share : shares_) share = 1 / std::max(share, 1.0F);
  if (config.zero_dc) shares_.front() = 0;
}

std::vector<ColumnRun> Spectrum::band_values() const {
  std::vector<ColumnRun> runs;
  runs.reserve(bands_.size());
  for (const ColumnRun& band : bands_)
    runs.push_back({band.first * values_per_bin_, band.count * values_per_bin_});
  return runs;
}

Tensor Spectrum::analyse(ConstAudioView mix, Workspace& workspace) const {
  assert(2 * mix.channels() == values_per_bin_);
  Tensor spectrum = workspace.matrix(columns_for(mix.frames()), stft_.bins() * values_per_bin_);
  stft_.for_each_column(spectrum.width, workspace.workers(), [&](Index t, int slot) {
    RealFft& fft = workspace.local(slot).fft(stft_.size());
    for (int channel = 0; channel < mix.channels(); ++channel) {
      stft_.analyse(mix[channel], t, Edge::reflect, fft);
      float* value = spectrum.at(0, t) + 2 * channel;
      for (const Complex bin : fft.bins()) {
        value[0] = bin.real();
        value[1] = bin.imag();
        value += values_per_bin_;
      }
    }
  });
  return spectrum;
}

void Spectrum::synthesise(ConstMatrixView spectrum, ConstMatrixView masks, AudioView stem,
                          Workspace& workspace) const {
  silence(stem);
  stft_.for_each_column(spectrum.rows, workspace.workers(), [&](Index t, int slot) {
    RealFft& fft = workspace.local(slot).fft(stft_.size());
    const std::span<Complex> bins = fft.bins();
    for (int channel = 0; channel < stem.channels(); ++channel) {
      std::ranges::fill(bins, Complex());
      const float* mask = masks[t] + 2 * channel;
      for (const ColumnRun& band : bands_) {
        for (Complex& bin : bins.subspan(band.first, band.count)) {
          bin += Complex(mask[0], mask[1]);
          mask += values_per_bin_;
        }
      }
      for (Index bin = 0; bin < std::ssize(bins); ++bin) {
        const float* const value = spectrum[t] + bin * values_per_bin_ + 2 * channel;
        bins[bin] *= Complex(value[0], value[1]) * shares_[bin];
      }
      stft_.overlap_add(fft, t, spectrum.rows, stem[channel]);
    }
  });
}

}  // namespace unbraid::roformer
