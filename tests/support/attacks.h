#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "dsp/signal/audio_buffer.h"

namespace unbraid::test {

/// When each sound first reaches half of its own peak, in seconds. Sounds are at least 0.15 s apart.
inline std::vector<double> attacks_in(std::span<const float> samples, int rate) {
  const Frame apart = rate * 15 / 100;
  std::vector<double> times;
  for (Frame frame = 0; frame < std::ssize(samples); ++frame) {
    if (std::abs(samples[frame]) < 0.05) continue;
    const Frame frames = std::min(apart, std::ssize(samples) - frame);
    const float highest = peak({&samples[frame], 1, frames, frames});
    while (std::abs(samples[frame]) < highest / 2) ++frame;
    times.push_back(static_cast<double>(frame) / rate);
    frame += apart;
  }
  return times;
}

}  // namespace unbraid::test
