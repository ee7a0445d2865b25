#pragma once

#include "model/kernels/winograd.h"
#include "model/weights/weights.h"

// The network's layers are each a convolution with no bias, a BatchNorm and a ReLU. These fold the first two.

namespace unbraid::masknet {

/// Rows to one row, between levels.
constexpr Index kPool = 4;

/// A 3x3 layer in two forms: Winograd's needs four frames at a time, which a live stream does not have.
struct SquareLayer {
  Convolution direct;
  WinogradConvolution tiled;
};

inline SquareLayer square_layer(const Weights& weights, Index inputs, Index outputs) {
  const Filter filter =
      fold_scale((weights / 0).filter({outputs, inputs, 3, 3}, false), (weights / 1).batch_norm(outputs));
  return {weights.convolution(filter), WinogradConvolution(filter)};
}

inline Convolution down_layer(const Weights& weights, Index inputs, Index outputs) {
  const Filter filter = (weights / 0).filter({outputs, inputs, 1, kPool}, false);
  return weights.convolution(fold_scale(filter, (weights / 1).batch_norm(outputs)), {.stride = {1, kPool}});
}

inline TransposedConvolution up_layer(const Weights& weights, Index inputs, Index outputs) {
  const Filter filter = (weights / 0).transposed_filter({inputs, outputs, 1, kPool}, false);
  return weights.transposed_convolution(fold_scale(filter, (weights / 1).batch_norm(outputs)), {1, kPool});
}

}  // namespace unbraid::masknet
