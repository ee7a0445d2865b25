#pragma once

#include <cstdint>
#include <span>

#include "dsp/io/decoder.h"

namespace unbraid {

/// Floats to the integers of `depth`, clamped; for float32, to their own bits. 16-bit samples get triangular
/// dither, which depends only on `seed` and on their position, counted from `first`. A sample that is already
/// exact gets none, so digital silence stays silent.
void quantise(std::span<const float> samples, SampleDepth depth, std::uint32_t seed, Frame first,
              std::span<std::int32_t> out);

}  // namespace unbraid
