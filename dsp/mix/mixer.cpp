#include "dsp/mix/mixer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace unbraid {
namespace {

constexpr int kRampsPerSecond = 50;

/// What is left of one side when the pan has moved `away` from it.
float balance(float away) {
  if (away <= 0) return 1;
  return away >= 1 ? 0 : std::cos(away * std::numbers::pi_v<float> / 2);
}

}  // namespace

Mixer::Mixer(int stems, int rate) : lanes_(stems), ramp_frames_(std::max(rate / kRampsPerSecond, 1)) {}

float Mixer::gain_at(const Ramp& ramp, Frame left) const {
  return ramp.to + (ramp.from - ramp.to) * static_cast<float>(left) / static_cast<float>(ramp_frames_);
}

void Mixer::set(std::span<const Strip> strips) {
  assert(strips.size() == lanes_.size());
  const bool any_solo = std::ranges::any_of(strips, &Strip::solo);
  for (std::size_t stem = 0; stem < strips.size(); ++stem) {
    const Strip& strip = strips[stem];
    const bool heard = any_solo ? strip.solo : !strip.mute;
    const float gain = heard ? gain_from_db(strip.gain_db) : 0;
    const std::array targets{gain * balance(strip.pan), gain * balance(-strip.pan), gain};
    for (std::size_t side = 0; side < targets.size(); ++side) {
      Ramp& ramp = lanes_[stem].ramps[side];
      if (ramp.to != targets[side]) ramp = {gain_at(ramp, ramp.left), targets[side], ramp_frames_};
    }
  }
}

void Mixer::settle() {
  for (Lane& lane : lanes_) {
    for (Ramp& ramp : lane.ramps) ramp.left = 0;
  }
}

template <bool Accumulate>
void Mixer::run_stem(int stem, ConstAudioView in, AudioView out) {
  Lane& lane = lanes_[stem];
  float largest = 0;
  for (int channel = 0; channel < out.channels(); ++channel) {
    const Ramp ramp = lane.ramps[out.channels() == 1 ? 2 : channel];
    const std::span<const float> from = in[std::min(channel, in.channels() - 1)];
    const std::span<float> to = out[channel];
    const auto put = [&](Frame frame, float gain) {
      const float sample = from[frame] * gain;
      largest = std::max(largest, std::abs(sample));
      to[frame] = Accumulate ? to[frame] + sample : sample;
    };
    const Frame ramped = std::min(ramp.left, out.frames());
    for (Frame frame = 0; frame < ramped; ++frame) put(frame, gain_at(ramp, ramp.left - frame - 1));
    for (Frame frame = ramped; frame < out.frames(); ++frame) put(frame, ramp.to);
  }
  for (Ramp& ramp : lane.ramps) ramp.left -= std::min(ramp.left, out.frames());
  if (largest > lane.peak.load()) lane.peak.store(largest);
}

void Mixer::apply(ConstAudioView stems, AudioView out) {
  const auto count = static_cast<int>(lanes_.size());
  const int in_channels = stems.channels() / count;
  const int out_channels = out.channels() / count;
  for (int stem = 0; stem < count; ++stem) {
    run_stem<false>(stem, stems.channel_range(stem * in_channels, in_channels),
                    out.channel_range(stem * out_channels, out_channels));
  }
}

void Mixer::mix(ConstAudioView stems, AudioView out) {
  const auto count = static_cast<int>(lanes_.size());
  const int channels = stems.channels() / count;
  silence(out);
  for (int stem = 0; stem < count; ++stem)
    run_stem<true>(stem, stems.channel_range(stem * channels, channels), out);
}

}  // namespace unbraid
