#include "model/kernels/linear.h"

#include <algorithm>

namespace unbraid {

ScratchRows::ScratchRows(Index row_count, Index column_count, Workspace& workspace)
    : storage_(workspace.matrix(row_count, (ceil_div(column_count, kPanel) | 1) * kPanel)) {
  static_cast<MatrixView&>(*this) = storage_.pixels().column_range(0, column_count);
}

void Linear::apply(ConstMatrixView in, Activation activation, MatrixView out, Workspace& workspace) const {
  run(in, activation, Store::replace, out, workspace);
}

void Linear::add_to(ConstMatrixView in, MatrixView out, Workspace& workspace) const {
  run(in, Activation::none, Store::add, out, workspace);
}

void Linear::run(ConstMatrixView in, Activation activation, Store store, MatrixView out,
                 Workspace& workspace) const {
  assert(in.rows == out.rows && out.columns == (activation == Activation::glu ? outputs_ / 2 : outputs_));
  PackedMatrix::Input input(matrix_, in.rows, workspace);
  input.set(in);
  workspace.count_operations(in.rows * inputs() * outputs_);
  if (out.columns != matrix_.columns()) {
    const ScratchRows sums(in.rows, matrix_.columns(), workspace);
    input.multiply(0, sums);
    activate(activation, sums, store == Store::add ? out : MatrixView(), out);
  } else if (activation == Activation::none) {
    input.multiply(0, out, store);
  } else {
    // One tile's width at a time, so that the sums are still in the nearest caches.
    constexpr Index kColumns = 4 * kPanel;
    for (Index first = 0; first < outputs_; first += kColumns) {
      const MatrixView part = out.column_range(first, std::min(kColumns, outputs_ - first));
      input.multiply(first, part);
      activate(activation, part, {}, part);
    }
  }
}

void for_each_row_block(Index rows, Workspace& workspace, FunctionRef<void(Index, Index, Workspace&)> block) {
  // Enough to repay reading the weights from memory, and few enough to stay in the second-level cache.
  constexpr Index kMostRows = 126;
  constexpr Index kFewestRows = 24;
  // Blocks shrink so that the last round of them leaves no thread idle.
  const Index blocks = std::min(round_up(ceil_div(rows, kMostRows), workspace.workers().threads()),
                                ceil_div(rows, kFewestRows));
  workspace.for_each(blocks, [&](Index task, Workspace& local) {
    const Index first = task * rows / blocks;
    block(first, (task + 1) * rows / blocks - first, local);
  });
}

}  // namespace unbraid
