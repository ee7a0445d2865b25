#pragma once

#include "model/kernels/activation.h"
#include "model/kernels/packed_matrix.h"

namespace unbraid {

/// A matrix on loan from a workspace, whose rows are an odd number of cache lines apart. Rows that are a
/// power of two apart share a few sets of the cache, and a product reads six at once.
class ScratchRows : public MatrixView {
 public:
  ScratchRows(Index row_count, Index column_count, Workspace& workspace);

 private:
  Tensor storage_;
};

/// A linear layer that runs on the calling thread, so that one task can take a block of rows through several
/// layers while they are in the cache. `out` must not overlap `in`.
class Linear {
 public:
  /// `weights` is [outputs, inputs]. An empty `bias` is zero.
  Linear(ConstMatrixView weights, std::span<const float> bias, Precision precision)
      : matrix_(weights, bias, precision), outputs_(weights.rows) {}

  Index inputs() const { return matrix_.depth(); }
  /// Before any GLU.
  Index outputs() const { return outputs_; }

  /// out = activation(in * weights + bias).
  void apply(ConstMatrixView in, Activation activation, MatrixView out, Workspace& workspace) const;

  /// out += in * weights + bias.
  void add_to(ConstMatrixView in, MatrixView out, Workspace& workspace) const;

 private:
  void run(ConstMatrixView in, Activation activation, Store store, MatrixView out,
           Workspace& workspace) const;

  PackedMatrix matrix_;
  Index outputs_;
};

/// Cuts [0, rows) into blocks of a size that suits Linear, and runs them in parallel.
void for_each_row_block(Index rows, Workspace& workspace,
                        FunctionRef<void(Index first, Index count, Workspace& local)> block);

}  // namespace unbraid
