#pragma once

#include "model/kernels/tensor.h"

// Winograd's F(4, 3) down the height of a tensor, on the calling thread. `in` and `out` may be the same.

namespace unbraid {

/// 6 rows of input to 6 points.
void winograd_spread(ConstTensorView in, TensorView out);

/// 6 points to 4 rows of output.
void winograd_gather(ConstTensorView in, TensorView out);

}  // namespace unbraid
