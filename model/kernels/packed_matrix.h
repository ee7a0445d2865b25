#pragma once

#include <vector>

#include "model/kernels/gemm.h"
#include "model/kernels/precision.h"
#include "model/kernels/workspace.h"

namespace unbraid {

/// Weights and a bias, laid out once for the matrix product of one precision.
class PackedMatrix {
 public:
  /// `weights` is [outputs, depth], as PyTorch keeps it. An empty `bias` is zero.
  PackedMatrix(ConstMatrixView weights, std::span<const float> bias, Precision precision);

  Index depth() const { return depth_; }
  /// The outputs, rounded up to whole panels. The extra ones are zero.
  Index columns() const { return std::ssize(bias_); }

  /// Rows that are ready to be multiplied by this matrix: the rows themselves, or their integer form.
  class Input {
   public:
    /// Has room for `rows` rows.
    Input(const PackedMatrix& matrix, Index rows, Workspace& workspace);

    /// `rows` must not change while they are in use.
    void set(ConstMatrixView rows);

    /// Gives `out.columns` outputs from `first_column` on. Both are multiples of kPanel.
    void multiply(Index first_column, MatrixView out, Store store = Store::replace) const;

   private:
    const PackedMatrix& matrix_;
    ConstMatrixView floats_;
    Tensor storage_;
    IntegerRows integers_{};
    ByteRows bytes_{};
  };

 private:
  /// One step in depth of one panel.
  template <class Value>
  struct alignas(64) Line {
    Value values[64 / sizeof(Value)];
  };

  void pack_floats(ConstMatrixView weights);
  void pack_integers(ConstMatrixView weights);
  void pack_bytes(ConstMatrixView weights);

  Index depth_;
  bool is_coarse_;  // 8 bits, which are held in 16 where bytes multiply no faster
  std::vector<float> bias_;
  // It has just one of these three.
  std::vector<Line<float>> floats_;
  std::vector<Line<std::int16_t>> integers_;
  std::vector<Line<std::int8_t>> bytes_;
  std::vector<float> units_;          // unless it has floats
  std::vector<std::int32_t> totals_;  // with bytes
};

}  // namespace unbraid
