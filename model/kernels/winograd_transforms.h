#pragma once

#include "model/kernels/tensor.h"

// Winograd's F(4, 3) down the height of a tensor, on the calling thread. `in` and `out` may be the same.

namespace unbraid {

/// The points are 0, these two with either sign, and infinity. They magnify rounding errors by 14 dB over a
/// tile, where the usual 1 and 2 do so by 21.
constexpr float kNearPoint = 0.625F;
constexpr float kFarPoint = 1.5F;

/// 6 rows of input to 6 points.
void winograd_spread(ConstTensorView in, TensorView out);

/// 6 points to 4 rows of output.
void winograd_gather(ConstTensorView in, TensorView out);

}  // namespace unbraid
