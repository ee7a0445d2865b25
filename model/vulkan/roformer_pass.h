#pragma once

#include "model/kernels/tensor.h"
#include "model/vulkan/roformer_weights.h"

namespace unbraid::vulkan {

/// Takes a spectrum, [columns, values], to the masks of each stem, [stems, columns, values of all bands],
/// with one upload and one download. Throws a DeviceError if the device fails, or cannot take so long a
/// chunk.
void estimate_masks(const RoformerWeights& weights, ConstMatrixView spectrum, TensorView masks,
                    const Workers& workers);

}  // namespace unbraid::vulkan
