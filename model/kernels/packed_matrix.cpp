#include "model/kernels/packed_matrix.h"

#include <algorithm>

namespace unbraid {

PackedMatrix::PackedMatrix(ConstMatrixView weights, std::span<const float> bias, Precision precision)
    : depth_(weights.columns), bias_(round_up(weights.rows, kPanel)) {
  std::ranges::copy(bias, bias_.begin());
  if (precision == Precision::exact) {
    floats_.resize(columns() / kPanel * depth_);
    for (Index output = 0; output < weights.rows; ++output) {
      for (Index k = 0; k < depth_; ++k)
        floats_[output / kPanel * depth_ + k].values[output % kPanel] = weights[output][k];
    }
    return;
  }
  const Index pairs = ceil_div(depth_, 2);
  integers_.resize(columns() / kPanel * pairs);
  units_.resize(columns());
  std::vector<std::int16_t> row(2 * pairs);
  for (Index output = 0; output < weights.rows; ++output) {
    quantise(weights.row_range(output, 1), {{row.data(), 1, 2 * pairs, 0}, &units_[output]});
    for (Index k = 0; k < depth_; ++k) {
      integers_[output / kPanel * pairs + k / 2].values[output % kPanel * 2 + k % 2] = row[k];
    }
  }
}

PackedMatrix::Input::Input(const PackedMatrix& matrix, Index rows, Workspace& workspace) : matrix_(matrix) {
  if (matrix.integers_.empty()) return;
  // In floats. The extra line keeps rows out of each other's cache sets.
  const Index stride = round_up(ceil_div(matrix.depth_, 2), kPanel) + kPanel;
  storage_ = workspace.matrix(rows, stride + 1);
  integers_ = {{reinterpret_cast<std::int16_t*>(storage_.data), rows, round_up(matrix.depth_, 2), 2 * stride},
               storage_.data + rows * stride};
}

void PackedMatrix::Input::set(ConstMatrixView rows) {
  assert(rows.columns == matrix_.depth_);
  floats_ = rows;
  if (matrix_.integers_.empty()) return;
  integers_.values.rows = rows.rows;
  quantise(rows, integers_);
}

void PackedMatrix::Input::multiply(Index first_column, MatrixView out) const {
  const Index panel = first_column / kPanel;
  const float* const bias = &matrix_.bias_[first_column];
  if (matrix_.integers_.empty()) {
    const Index depth = matrix_.depth_;
    multiply_floats(floats_, {matrix_.floats_[panel * depth].values, kPanel, kPanel * depth, bias}, out);
  } else {
    const Index pairs = integers_.values.columns / 2;
    multiply_integers(integers_,
                      {matrix_.integers_[panel * pairs].values, &matrix_.units_[first_column], bias}, out);
  }
}

}  // namespace unbraid
