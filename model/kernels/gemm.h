#pragma once

#include <cstdint>

#include "model/kernels/tensor.h"

// The matrix products that everything else is built on. Each runs on the calling thread. A row of the result
// depends on no other row, so callers may share rows between threads in any way without changing a bit.

namespace unbraid {

/// The right-hand matrix is read in panels of this many columns: one cache line for each step in depth.
constexpr Index kPanel = 16;

/// A right-hand matrix of floats. One of its two strides is kPanel, and its last panel is read whole.
struct FloatPanels {
  const float* data;
  Index depth_stride;  // from one step in depth to the next
  Index panel_stride;  // from one panel to the next
  const float* bias;   // for each column, or null

  /// A plain [depth, columns] matrix, used where it lies.
  static FloatPanels of(ConstMatrixView matrix) { return {matrix.data, matrix.stride, kPanel, nullptr}; }
};

/// Whether a product replaces what its output holds, or is added to it.
enum class Store { replace, add };

/// Stores left * right + bias. `out.columns` is a multiple of kPanel.
void multiply_floats(ConstMatrixView left, const FloatPanels& right, MatrixView out,
                     Store store = Store::replace);

/// Rows of 16-bit integers, with an even number of columns. Row `r` stands for `values[r] * units[r]`.
struct IntegerRows {
  BasicMatrixView<std::int16_t> values;
  float* units;
};

/// A right-hand matrix of 16-bit integers: [panel, depth / 2, kPanel, 2].
struct IntegerPanels {
  const std::int16_t* data;
  const float* units;  // for each column
  const float* bias;   // for each column, or null
};

/// Scales each row to a Euclidean length between 2^14 and 2^15, and rounds it. By Cauchy and Schwarz no dot
/// product of two such rows overflows 32 bits, whatever their outliers. Units are powers of two, so small
/// integers pass through exactly. If `in.columns` is odd, `out` has one more column, of zeros.
void quantise(ConstMatrixView in, const IntegerRows& out);

/// The same for each column of a right-hand matrix, whose width is a multiple of kPanel. It writes the `data`
/// and the `units` of IntegerPanels.
void quantise_columns(ConstMatrixView in, std::int16_t* data, float* units);

/// Stores left * right + bias, summed in 32 bits. `out.columns` is a multiple of kPanel.
void multiply_integers(const IntegerRows& left, const IntegerPanels& right, MatrixView out,
                       Store store = Store::replace);

/// False where an integer multiply-add takes as long as a float one, so that integers save only memory.
bool integers_multiply_faster();

}  // namespace unbraid
