#include "dsp/signal/profile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

Profile scan_profile(AudioSource& source, const std::stop_token& stop) {
  constexpr Frame kBlockFrames = 1 << 15;  // the hash depends on it
  const AudioShape shape = source.shape();
  ContentHash hash;
  hash.add(concat(shape.rate, " ", shape.channels, " "));
  double mono_sum = 0;
  double mono_squares = 0;
  double squares = 0;
  AudioBuffer buffer;
  for (Frame start = 0; start < shape.frames; start += kBlockFrames) {
    throw_if_stopped(stop);
    const AudioView block = buffer.reshape(shape.channels, std::min(kBlockFrames, shape.frames - start));
    source.read(start, block);
    for (int channel = 0; channel < shape.channels; ++channel) hash.add(std::as_bytes(block[channel]));
    for (Frame frame = 0; frame < block.frames(); ++frame) {
      double sum = 0;
      double energy = 0;
      for (int channel = 0; channel < shape.channels; ++channel) {
        const double sample = block[channel][frame];
        sum += sample;
        energy += sample * sample;
      }
      mono_sum += sum;
      mono_squares += sum * sum;
      squares += energy;
    }
  }
  const auto samples = static_cast<double>(std::max<Frame>(shape.frames * shape.channels, 1));
  const double mean = mono_sum / samples;
  const double variance = mono_squares / samples / shape.channels - mean * mean;
  return {mean, std::sqrt(std::max(variance, 0.0)), std::sqrt(squares / samples), hash.hex()};
}

std::vector<std::vector<float>> mean_squares(AudioSource& source, Frame hop) {
  constexpr Frame kHopsPerRead = 256;
  const AudioShape shape = source.shape();
  std::vector<std::vector<float>> squares(shape.channels);
  AudioBuffer audio(shape.channels, kHopsPerRead * hop);
  for (Frame start = 0; start < shape.frames; start += audio.frames()) {
    source.read(start, audio);
    for (int channel = 0; channel < shape.channels; ++channel) {
      for (Frame first = 0; first < std::min(audio.frames(), shape.frames - start); first += hop) {
        const std::span<const float> run = audio[channel].subspan(first, hop);
        squares[channel].push_back(std::inner_product(run.begin(), run.end(), run.begin(), 0.0F) /
                                   static_cast<float>(hop));
      }
    }
  }
  return squares;
}

}  // namespace unbraid
