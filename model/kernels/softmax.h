#pragma once

#include <cstdint>

#include "model/kernels/tensor.h"

// A softmax down each column of a matrix whose rows arrive in blocks (Milakov and Gimelshein, 2018). A column
// is a lane, so nothing is ever summed across a vector. It runs on the calling thread.

namespace unbraid {

/// The most rows in a block whose weights are integers: more could overflow the sums of their product.
constexpr Index kMostWeighedRows = 126;

/// What is known of each column so far. The width of all three is a multiple of 16.
struct RunningSoftmax {
  float* peaks;     // the largest score, as a power of two
  float* totals;    // the sum of the weights
  MatrixView sums;  // whatever the caller has summed by those weights

  /// Before the first block. `sums` is left for the caller to write.
  void reset() const;

  /// Turns a block of scores into weights, e^(scale * score) over that of the peak. If `sums` holds anything
  /// yet, it is brought to the new peak.
  void weigh(MatrixView scores, float scale, bool has_sums) const;

  /// The same, but it leaves the scores alone, and writes the weights as the `data` and the `units` of
  /// IntegerPanels.
  void weigh_in_integers(ConstMatrixView scores, float scale, bool has_sums, std::int16_t* data,
                         float* units) const;

  /// After the last block: divides the sums by the totals.
  void finish() const;
};

}  // namespace unbraid
