#include "dsp/signal/audio_buffer.h"

#include <algorithm>
#include <bit>

namespace unbraid {

AudioBuffer::AudioBuffer(ConstAudioView audio) {
  copy(audio, reshape(audio.channels(), audio.frames()));
}

AudioView AudioBuffer::reshape(int channels, Frame frames) {
  if (channels * frames > std::ssize(samples_)) {
    samples_ = {};  // so that the old and the new samples never take up memory together
    samples_.shrink_to_fit();
    samples_.resize(channels * frames);
  }
  channels_ = channels;
  frames_ = frames;
  return view();
}

void copy(ConstAudioView from, AudioView to) {
  assert(from.channels() == to.channels() && from.frames() == to.frames());
  for (int channel = 0; channel < to.channels(); ++channel)
    std::ranges::copy(from[channel], to[channel].begin());
}

void add(ConstAudioView from, AudioView to, float gain) {
  assert(from.channels() == to.channels() && from.frames() == to.frames());
  for (int channel = 0; channel < to.channels(); ++channel) {
    const auto in = from[channel];
    const auto out = to[channel];
    for (Frame frame = 0; frame < to.frames(); ++frame) out[frame] += gain * in[frame];
  }
}

void scale(AudioView audio, float gain) {
  for (int channel = 0; channel < audio.channels(); ++channel) {
    for (float& sample : audio[channel]) sample *= gain;
  }
}

void silence(AudioView audio) {
  for (int channel = 0; channel < audio.channels(); ++channel) std::ranges::fill(audio[channel], 0.0F);
}

float peak(ConstAudioView audio) {
  // Magnitudes order as their bit patterns do, and the compiler vectorises a maximum of integers.
  std::int32_t largest = 0;
  for (int channel = 0; channel < audio.channels(); ++channel) {
    for (const float sample : audio[channel]) {
      largest = std::max(largest, std::bit_cast<std::int32_t>(sample) & 0x7fffffff);
    }
  }
  return std::bit_cast<float>(largest);
}

void interleave(ConstAudioView from, std::span<float> to) {
  assert(std::ssize(to) >= from.channels() * from.frames());
  for (int channel = 0; channel < from.channels(); ++channel) {
    const auto in = from[channel];
    for (Frame frame = 0; frame < from.frames(); ++frame) to[frame * from.channels() + channel] = in[frame];
  }
}

void deinterleave(std::span<const float> from, AudioView to) {
  assert(std::ssize(from) >= to.channels() * to.frames());
  for (int channel = 0; channel < to.channels(); ++channel) {
    const auto out = to[channel];
    for (Frame frame = 0; frame < to.frames(); ++frame) out[frame] = from[frame * to.channels() + channel];
  }
}

}  // namespace unbraid
