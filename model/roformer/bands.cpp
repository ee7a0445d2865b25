#include "model/roformer/bands.h"

#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::roformer {
namespace {

constexpr Index kMaxBands = 512;

// The scale is linear up to 1 kHz, which is mel 15, and then takes 27 mels to each factor of 6.4.
double hertz_of_mel(double mel) {
  return mel < 15 ? mel * 200 / 3 : 1000 * std::pow(6.4, (mel - 15) / 27);
}

double mel_of_hertz(double hertz) {
  return hertz < 1000 ? hertz * 3 / 200 : 15 + 27 * std::log(hertz / 1000) / std::log(6.4);
}

/// How many values each band's first layer takes.
std::vector<Index> stored_widths(const Weights& weights) {
  const Weights bands = weights / "band_split.to_features";
  std::vector<Index> widths;
  do {
    if (std::ssize(widths) == kMaxBands) throw Error(concat("has more than ", kMaxBands, " bands"));
    widths.push_back((bands / std::ssize(widths)).rows_of("0.gamma"));
  } while (bands.has_module(std::to_string(widths.size())));
  return widths;
}

std::vector<ColumnRun> side_by_side(std::span<const Index> widths, Index values_per_bin) {
  std::vector<ColumnRun> bands;
  Index first = 0;
  for (const Index width : widths) {
    bands.push_back({first, width / values_per_bin});
    first += bands.back().count;
  }
  return bands;
}

}  // namespace

std::vector<ColumnRun> mel_bands(Index count, Index fft_size, Index rate) {
  const double mels_apart = mel_of_hertz(static_cast<double>(rate) / 2) / static_cast<double>(count + 1);
  const auto bin_at = [&](Index point) {
    return hertz_of_mel(mels_apart * static_cast<double>(point)) * static_cast<double>(fft_size) /
           static_cast<double>(rate);
  };
  std::vector<ColumnRun> bands;
  for (Index band = 0; band < count; ++band) {
    const Index first = band == 0 ? 0 : static_cast<Index>(std::floor(bin_at(band))) + 1;
    const Index end = band == count - 1 ? fft_size / 2 + 1 : static_cast<Index>(std::ceil(bin_at(band + 2)));
    bands.push_back({first, end - first});
  }
  return bands;
}

std::vector<ColumnRun> plan_bands(Kind kind, const Config& config, const Weights& weights) {
  const std::vector<Index> widths = stored_widths(weights);
  std::vector<ColumnRun> bands = kind == Kind::mel_band
                                     ? mel_bands(std::ssize(widths), config.fft_size, config.mel_rate)
                                     : side_by_side(widths, config.values_per_bin());
  bool fits = bands.back().first + bands.back().count == config.bins();
  for (std::size_t band = 0; band < bands.size(); ++band)
    fits = fits && bands[band].count * config.values_per_bin() == widths[band];
  if (fits) return bands;
  throw Error(concat("its ", bands.size(), " bands are not those of a ", config.stereo ? "stereo" : "mono",
                     " network with an FFT of ", config.fft_size, " points",
                     kind == Kind::mel_band ? concat(" at ", config.mel_rate, " Hz") : "",
                     ", which the config describes"));
}

}  // namespace unbraid::roformer
