// Mixes stems and takes the sums that the loss needs, without writing out the stems' high bins.

#include <algorithm>

#include "training/cpu/lanes.h"
#include "training/cpu/spectrum.h"

namespace unbraid::training {
namespace {

constexpr Index kLine = 2 * kBins;  // floats in a frame of one channel
constexpr Index kLowLine = 2 * kLinearRows;

inline float dot(const float* a, const float* b, Index count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index index = 0; index < count; ++index) sum += a[index] * b[index];
  return sum;
}

}  // namespace

/// The shapes are those of `mixer.mix_down` and `loss.Sums`, but `gains` has each bin twice, and `energy` is
/// [example, stem, channel, frame, 2]. `widths` gives the bins in each pooled row.
extern "C" void mix_sums(Index examples, Index frames, const float* spectra, const std::int64_t* sources,
                         const float* gains, const float* ducking, const std::int64_t* widths, float* mixture,
                         float* low, float* cross, float* energy) {
#pragma omp parallel for
  for (Index line = 0; line < examples * kChannels * frames; ++line) {
    const Index example = line / frames / kChannels, channel = line / frames % kChannels,
                frame = line % frames;
    const float duck = ducking[example * frames + frame];
    alignas(64) float stems[kStems][kLine];
    float* whole = mixture + line * kLine;
    for (Index index = 0; index < kLine; index += kLanes) {
      Floats sum{};
      for (Index stem = 0; stem < kStems; ++stem) {
        const Index passage = sources[example * kStems + stem];
        const float* from =
            spectra + (((passage * kStems + stem) * kChannels + channel) * frames + frame) * kLine;
        const float* gain = gains + ((example * kStems + stem) * kChannels + channel) * kLine;
        prefetch(from + index + kLowLine);
        const Floats value = load(from + index) * load(gain + index) * duck;
        store(stems[stem] + index, value);
        sum += value;
      }
      store(whole + index, sum);
    }
    for (Index stem = 0; stem < kStems; ++stem) {
      const Index out = ((example * kStems + stem) * kChannels + channel) * frames + frame;
      const float* own = stems[stem];
      std::copy_n(own, kLowLine, low + out * kLowLine);
      energy[2 * out] = dot(own, own, kLowLine);
      energy[2 * out + 1] = dot(own + kLowLine, own + kLowLine, kLine - kLowLine);
      for (Index row = 0, index = kLowLine; row < kPooledRows; index += 2 * widths[row++]) {
        cross[out * kPooledRows + row] = dot(whole + index, own + index, 2 * widths[row]);
      }
    }
  }
}

}  // namespace unbraid::training
