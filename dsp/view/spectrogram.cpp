#include "dsp/view/spectrogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/signal/stft.h"

namespace unbraid {
namespace {

constexpr double kKneeHertz = 180;
/// The levels, for a sine at 1 kHz, that are drawn as 0 and as 255.
constexpr float kFloorDb = -84;
constexpr float kCeilingDb = -14;

}  // namespace

double FrequencyScale::height_of(double hertz) const {
  return std::log1p(std::clamp(hertz, 0.0, nyquist) / kKneeHertz) / std::log1p(nyquist / kKneeHertz);
}

double FrequencyScale::hertz_at(double height) const {
  return height >= 1 ? nyquist
                     : kKneeHertz * std::expm1(std::max(height, 0.0) * std::log1p(nyquist / kKneeHertz));
}

SpectrumAnalyser::SpectrumAnalyser(int rate)
    : window_(hann_window(std::bit_ceil(static_cast<unsigned>(rate / 24)))),
      fft_(window_frames()),
      power_(fft_.bins().size()) {
  const FrequencyScale scale{rate / 2.0};
  const double bin_hertz = static_cast<double>(rate) / static_cast<double>(window_frames());
  const double full_scale = std::pow(static_cast<double>(window_frames()) / 4, 2);
  for (Index row = 0; row < SpectrogramTile::kRows; ++row) {
    const double low = scale.hertz_at(static_cast<double>(row) / SpectrogramTile::kRows);
    const double high = scale.hertz_at(static_cast<double>(row + 1) / SpectrogramTile::kRows);
    rows_.push_back({static_cast<float>(low / bin_hertz), static_cast<float>(high / bin_hertz),
                     static_cast<float>((high + kKneeHertz) / (1000 + kKneeHertz) / full_scale)});
  }
}

void SpectrumAnalyser::analyse(ConstAudioView audio, SpectrogramTile& tile, Index column) {
  std::ranges::fill(power_, 0);
  const float share = 1 / static_cast<float>(audio.channels());
  for (int channel = 0; channel < audio.channels(); ++channel) {
    std::ranges::transform(audio[channel], window_, fft_.samples().begin(), std::multiplies{});
    fft_.forward();
    const std::span<const Complex> bins = fft_.bins();
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
      power_[bin] += share * (bins[bin].real() * bins[bin].real() + bins[bin].imag() * bins[bin].imag());
  }
  for (Index row = 0; row < SpectrogramTile::kRows; ++row) {
    const auto [first, last, tilt] = rows_[row];
    // A row that is narrower than a bin is interpolated; a wider one shows its loudest bin.
    const float centre = (first + last) / 2;
    const auto below = std::min(static_cast<Index>(centre), std::ssize(power_) - 2);
    float power = power_[below] + (power_[below + 1] - power_[below]) * (centre - static_cast<float>(below));
    for (auto bin = static_cast<Index>(first) + 1; static_cast<float>(bin) < last; ++bin)
      power = std::max(power, power_[bin]);
    const float db = 10 * std::log10(power * tilt + 1e-20F);
    tile.levels[row * SpectrogramTile::kColumns + column] = static_cast<std::uint8_t>(
        255 * std::min(1.0F, std::max(0.0F, (db - kFloorDb) / (kCeilingDb - kFloorDb))));
  }
}

}  // namespace unbraid
