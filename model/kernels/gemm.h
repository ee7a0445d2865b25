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

/// Rounds each row to 8 bits: even steps from its lowest value to its highest, one of which is zero. This
/// form keeps them in 16, for a processor that multiplies bytes no faster.
void quantise_coarsely(ConstMatrixView in, const IntegerRows& out);

/// Rows of bytes, in fours. Row `r` stands for `(values[r] - zeros[r]) * units[r]`. The bytes are signed or
/// not, as the processor's dot product wants them.
struct ByteRows {
  BasicMatrixView<std::uint8_t> values;
  float* units;
  std::int32_t* zeros;
};

/// A right-hand matrix of bytes: [panel, depth / 4, kPanel, 4].
struct BytePanels {
  const std::int8_t* data;
  const float* units;          // for each column
  const std::int32_t* totals;  // of each column's bytes
  const float* bias;           // for each column, or null
};

/// The most depth at which no sum of bytes can overflow.
constexpr Index kMostByteDepth = 1 << 16;

/// The same steps as quantise_coarsely(). `out` has whole fours of columns, and the spare ones mean nothing.
void quantise_bytes(ConstMatrixView in, const ByteRows& out);

/// Stores left * right + bias: bit for bit what multiply_integers() gives for the same steps.
void multiply_bytes(const ByteRows& left, const BytePanels& right, MatrixView out,
                    Store store = Store::replace);

/// True with VNNI or ARM's dot products. Without them multiply_bytes() is a plain loop, and slow.
bool bytes_multiply_faster();

}  // namespace unbraid
