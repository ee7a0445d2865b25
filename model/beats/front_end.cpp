#include "model/beats/front_end.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/rows.h"

namespace unbraid::beats {
namespace {

constexpr Index kWindow = 1024;
constexpr float kSpectrumGain = 1.0F / 32;  // over the root of the window's length

// Slaney's scale is linear up to 1 kHz, and then takes 27 steps to rise by a factor of 6.4.
constexpr double kKneeHertz = 1000;
constexpr double kKneeMel = 15;

double mel_of(double hertz) {
  if (hertz < kKneeHertz) return hertz * kKneeMel / kKneeHertz;
  return kKneeMel + 27 * std::log(hertz / kKneeHertz) / std::log(6.4);
}

double hertz_of(double mel) {
  return mel < kKneeMel ? mel * kKneeHertz / kKneeMel : kKneeHertz * std::pow(6.4, (mel - kKneeMel) / 27);
}

/// In bins, with a fraction. Band `n` rises from corner `n` to the next, and falls to the one after.
double corner_at(Index number) {
  const double share = static_cast<double>(number) / (kMelBands + 1);
  return hertz_of(std::lerp(mel_of(30), mel_of(11'000), share)) * kWindow / kRate;
}

}  // namespace

FrontEnd::FrontEnd() : stft_(hann_window(kWindow), kHop, kWindow / 2, kSpectrumGain) {
  for (Index band = 0; band < kMelBands; ++band) {
    const double low = corner_at(band);
    const double top = corner_at(band + 1);
    const double high = corner_at(band + 2);
    Triangle triangle{.first_bin = static_cast<Index>(std::ceil(low))};
    for (Index bin = triangle.first_bin; static_cast<double>(bin) < high; ++bin) {
      const auto place = static_cast<double>(bin);
      const double weight = std::min((place - low) / (top - low), (high - place) / (high - top));
      triangle.weights.push_back(static_cast<float>(weight));
    }
    triangles_.push_back(std::move(triangle));
  }
}

void FrontEnd::read(AudioSource& song, Index first, MatrixView out, Workspace& workspace) const {
  const Index begin = std::max<Index>(first, 0);
  const Index end = std::min(first + out.rows, columns_of(song));
  // With two hops to spare on each side, only the song's own ends are reflected.
  const Index origin = std::max<Index>(begin - 2, 0);
  AudioBuffer samples(1, std::min<Frame>((end + 2) * kHop, song.shape().frames) - origin * kHop);
  song.read(origin * kHop, samples);

  zero_rows(out);
  workspace.for_each(end - begin, [&](Index task, Workspace& local) {
    RealFft& fft = local.fft(kWindow);
    stft_.analyse(samples[0], begin + task - origin, Edge::reflect, fft);
    for (Index band = 0; band < kMelBands; ++band) {
      const auto& [first_bin, weights] = triangles_[band];
      float sum = 0;
      for (std::size_t bin = 0; bin < weights.size(); ++bin)
        sum += weights[bin] * std::abs(fft.bins()[first_bin + bin]);
      out[begin + task - first][band] = std::log1p(1000 * sum);
    }
  });
}

}  // namespace unbraid::beats
