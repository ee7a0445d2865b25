#pragma once

#include "model/kernels/tensor.h"

namespace unbraid {

enum class Activation {
  none,
  relu,
  leaky_relu,  // with a slope of 0.2
  silu,
  gelu,  // the exact one, with erf
  tanh,
  glu,  // the first half of the channels times the sigmoid of the second
};

/// out = activation(in) + residual, on the calling thread. A residual with no data is left out. Any two of
/// the three may be the same. `in` may have more columns than are needed.
void activate(Activation activation, ConstMatrixView in, ConstMatrixView residual, MatrixView out);

/// The LSTM's cell update works on this many units at a time.
constexpr Index kCellUnits = 16;

/// One step of kCellUnits units. `gates` is [rows, 4 * kCellUnits]: input, forget, candidate, output, before
/// their activations. `cell` is updated, and `hidden` written.
void update_lstm_cells(ConstMatrixView gates, MatrixView cell, MatrixView hidden);

}  // namespace unbraid
