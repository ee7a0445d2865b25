#include "dsp/io/quantise.h"

#include <algorithm>
#include <bit>
#include <cstring>

// These loops avoid branches and library calls, so that the compiler vectorises them.

namespace unbraid {
namespace {

/// Two rounds of multiply and shift, after which every bit depends on every other.
std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

/// Limits to [-1, 1]. Magnitudes order as their bit patterns do.
float within_full_scale(float sample) {
  const auto bits = std::bit_cast<std::int32_t>(sample);
  const std::int32_t magnitude = std::min(bits & INT32_MAX, std::bit_cast<std::int32_t>(1.0F));
  return std::bit_cast<float>((bits & INT32_MIN) | magnitude);
}

/// Rounds to the nearest. The fraction is exact, and doubled it truncates to -1, 0 or 1.
std::int32_t rounded(float value) {
  const auto whole = static_cast<std::int32_t>(value);
  return whole + static_cast<std::int32_t>(2 * (value - static_cast<float>(whole)));
}

void dither_to_16_bits(std::span<const float> samples, std::uint32_t counter, std::span<std::int32_t> out) {
  constexpr std::int32_t kFullScale = 1 << 15;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const float value = within_full_scale(samples[index]) * kFullScale;
    const std::uint32_t random = scramble(counter++);
    const auto triangle =
        static_cast<std::int32_t>(random >> 16) - static_cast<std::int32_t>(random & 0xffff);
    const std::int32_t inexact = value != static_cast<float>(static_cast<std::int32_t>(value)) ? -1 : 0;
    const float dither = static_cast<float>(triangle & inexact) * 0x1p-16F;
    out[index] = std::clamp(rounded(value + dither), -kFullScale, kFullScale - 1);
  }
}

void round_to_24_bits(std::span<const float> samples, std::span<std::int32_t> out) {
  constexpr std::int32_t kFullScale = 1 << 23;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    out[index] = std::min(rounded(within_full_scale(samples[index]) * kFullScale), kFullScale - 1);
  }
}

}  // namespace

void quantise(std::span<const float> samples, SampleDepth depth, std::uint32_t seed, Frame first,
              std::span<std::int32_t> out) {
  switch (depth) {
    case SampleDepth::int16:
      return dither_to_16_bits(samples, scramble(seed) + static_cast<std::uint32_t>(first), out);
    case SampleDepth::int24:
      return round_to_24_bits(samples, out);
    case SampleDepth::float32:
      std::memcpy(out.data(), samples.data(), samples.size_bytes());
  }
}

}  // namespace unbraid
