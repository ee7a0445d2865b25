#include "model/style/front_end.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/signal/mel.h"
#include "dsp/signal/profile.h"

namespace unbraid::style {
namespace {

constexpr Frame kTrimHop = 512;
constexpr Index kHopsPerTrimFrame = 4;
constexpr double kTrimBelow = 1e-3;
/// -80 dBFS, which the dither of a silent 16-bit file stays under.
constexpr double kSilentPower = 1e-8;

/// The authors leave torchaudio's default rate of 16 kHz in place, so the bands are not where they would be.
constexpr MelSettings kMel{
    .fft_size = 2048, .window = 1200, .hop = kHop, .bands = kMelBands, .layout_rate = 16000};

}  // namespace

SourceRange trimmed(AudioSource& source) {
  const std::vector<float> hops = mean_squares(source, kTrimHop).front();
  const Frame frames = source.shape().frames;
  std::vector<double> levels(1 + frames / kTrimHop);  // of frames that are centred on each hop's start
  for (Index frame = 0; frame < std::ssize(levels); ++frame) {
    const Index first = std::max<Index>(frame - kHopsPerTrimFrame / 2, 0);
    const Index end = std::min(frame + kHopsPerTrimFrame / 2, std::ssize(hops));
    levels[frame] = std::accumulate(hops.begin() + first, hops.begin() + end, 0.0) / kHopsPerTrimFrame;
  }
  const double loudest = std::ranges::max(levels);
  if (loudest < kSilentPower) return {source, 0, 0};
  const auto is_loud = [&](double level) { return level > loudest * kTrimBelow; };
  const Frame start = (std::ranges::find_if(levels, is_loud) - levels.begin()) * kTrimHop;
  const Frame end = (levels.rend() - std::find_if(levels.rbegin(), levels.rend(), is_loud)) * kTrimHop;
  return {source, start, std::min(end, frames) - start};
}

std::vector<float> mel_powers(AudioSource& source, const Workers& workers) {
  return MelSpectrogram(kMel).of(source, workers);
}

Tensor log_mel(std::span<const float> powers, std::span<const Index> columns, float gain,
               Workspace& workspace) {
  Tensor mel = workspace.tensor(kMelBands, std::ssize(columns), 1);
  for (Index x = 0; x < mel.width; ++x) {
    for (Index band = 0; band < kMelBands; ++band)
      *mel.at(band, x) = (std::log(1e-5F + gain * powers[columns[x] * kMelBands + band]) + 4) / 4;
  }
  return mel;
}

}  // namespace unbraid::style
