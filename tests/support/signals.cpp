#include "tests/support/signals.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace unbraid::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::vector<float> samples_of(ConstAudioView audio) {
  std::vector<float> samples(audio.channels() * audio.frames());
  interleave(audio, samples);
  return samples;
}

}  // namespace

std::vector<float> random_values(Index count, unsigned seed, float deviation) {
  std::mt19937 generator(seed);
  std::normal_distribution<float> normal(0, deviation);
  std::vector<float> values(count);
  for (float& value : values) value = normal(generator);
  return values;
}

AudioBuffer noise(int channels, Frame frames, unsigned seed, float deviation) {
  AudioBuffer audio(channels, frames);
  deinterleave(random_values(channels * frames, seed, deviation), audio);
  return audio;
}

AudioBuffer tone(int channels, Frame frames, double hertz, int rate, float amplitude) {
  AudioBuffer audio(channels, frames);
  for (Frame frame = 0; frame < frames; ++frame) {
    const double sample =
        amplitude * std::sin(2 * std::numbers::pi * hertz * static_cast<double>(frame) / rate);
    for (int channel = 0; channel < channels; ++channel) audio[channel][frame] = static_cast<float>(sample);
  }
  return audio;
}

double agreement_db(std::span<const float> expected, std::span<const float> actual) {
  if (expected.size() != actual.size() || expected.empty()) return -kInfinity;
  double signal = 0;
  double error = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const double wanted = expected[index];
    signal += wanted * wanted;
    error += (wanted - actual[index]) * (wanted - actual[index]);
  }
  if (!std::isfinite(error)) return -kInfinity;
  return error > 0 ? 10 * std::log10(signal / error) : kInfinity;
}

double agreement_db(ConstAudioView expected, ConstAudioView actual) {
  if (expected.channels() != actual.channels()) return -kInfinity;
  return agreement_db(samples_of(expected), samples_of(actual));
}

double max_difference(ConstAudioView a, ConstAudioView b) {
  if (a.channels() != b.channels() || a.frames() != b.frames()) return kInfinity;
  AudioBuffer difference(a);
  add(b, difference, -1);
  const float largest = peak(difference);
  return std::isfinite(largest) ? largest : kInfinity;
}

AudioBuffer sum_of_stems(ConstAudioView stems, int channels) {
  AudioBuffer sum(channels, stems.frames());
  for (int first = 0; first < stems.channels(); first += channels)
    add(stems.channel_range(first, channels), sum);
  return sum;
}

}  // namespace unbraid::test
