#include "model/kernels/packed_matrix.h"

#include <algorithm>
#include <cstring>

#include "model/kernels/rows.h"

namespace unbraid {

PackedMatrix::PackedMatrix(ConstMatrixView weights, std::span<const float> bias, Precision precision)
    : depth_(weights.columns), bias_(round_up(weights.rows, kPanel)) {
  std::ranges::copy(bias, bias_.begin());
  if (precision == Precision::exact) {
    floats_.resize(columns() / kPanel * depth_);
    for (Index first = 0; first < weights.rows; first += kPanel) {
      const Index count = std::min(kPanel, weights.rows - first);
      transpose_rows(weights.row_range(first, count),
                     {floats_[first / kPanel * depth_].values, depth_, count, kPanel});
    }
    return;
  }
  const Index pairs = ceil_div(depth_, 2);
  integers_.resize(columns() / kPanel * pairs);
  units_.resize(columns());
  std::vector<std::int16_t> row(2 * pairs);
  for (Index output = 0; output < weights.rows; ++output) {
    quantise(weights.row_range(output, 1), {{row.data(), 1, 2 * pairs, 0}, &units_[output]});
    Line<std::int16_t>* const panel = &integers_[output / kPanel * pairs];
    for (Index pair = 0; pair < pairs; ++pair)
      std::memcpy(&panel[pair].values[output % kPanel * 2], &row[2 * pair], 2 * sizeof(std::int16_t));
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

void PackedMatrix::Input::multiply(Index first_column, MatrixView out, Store store) const {
  const Index panel = first_column / kPanel;
  const float* const bias = &matrix_.bias_[first_column];
  if (matrix_.integers_.empty()) {
    const Index depth = matrix_.depth_;
    multiply_floats(floats_, {matrix_.floats_[panel * depth].values, kPanel, kPanel * depth, bias}, out,
                    store);
  } else {
    const Index pairs = integers_.values.columns / 2;
    multiply_integers(integers_,
                      {matrix_.integers_[panel * pairs].values, &matrix_.units_[first_column], bias}, out,
                      store);
  }
}

}  // namespace unbraid
