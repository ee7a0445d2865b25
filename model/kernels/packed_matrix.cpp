#include "model/kernels/packed_matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "model/kernels/rows.h"

namespace unbraid {
namespace {

/// Rounds to the steps from -127 to 127, and returns their unit.
template <class Value>
float round_weights(std::span<const float> weights, std::vector<Value>& steps) {
  float largest = 1e-30F;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  const float scale = 127 / largest;
  std::ranges::transform(weights, steps.begin(), [scale](float weight) {
    return static_cast<Value>(weight * scale + std::copysign(0.5F, weight));
  });
  return largest / 127;
}

/// Deals one output's weights down its lane of a panel, four bytes to a line.
template <class Value, class Lines>
void place_column(const std::vector<Value>& column, Index output, Lines& lines) {
  constexpr Index kEach = 4 / sizeof(Value);
  const Index steps = std::ssize(column) / kEach;
  for (Index step = 0; step < steps; ++step)
    std::memcpy(&lines[output / kPanel * steps + step].values[output % kPanel * kEach], &column[step * kEach],
                4);
}

std::span<const float> row_of(ConstMatrixView matrix, Index row) {
  return {matrix[row], matrix[row] + matrix.columns};
}

}  // namespace

PackedMatrix::PackedMatrix(ConstMatrixView weights, std::span<const float> bias, Precision precision)
    : depth_(weights.columns),
      is_coarse_(precision == Precision::int8 && depth_ <= kMostByteDepth),
      bias_(round_up(weights.rows, kPanel)) {
  std::ranges::copy(bias, bias_.begin());
  if (precision == Precision::exact) {
    pack_floats(weights);
  } else if (is_coarse_ && bytes_multiply_faster()) {
    pack_bytes(weights);
  } else {
    pack_integers(weights);
  }
}

void PackedMatrix::pack_floats(ConstMatrixView weights) {
  floats_.resize(columns() / kPanel * depth_);
  for (Index first = 0; first < weights.rows; first += kPanel) {
    const Index count = std::min(kPanel, weights.rows - first);
    transpose_rows(weights.row_range(first, count),
                   {floats_[first / kPanel * depth_].values, depth_, count, kPanel});
  }
}

void PackedMatrix::pack_integers(ConstMatrixView weights) {
  std::vector<std::int16_t> column(round_up(depth_, 2));
  integers_.resize(columns() / kPanel * ceil_div(depth_, 2));
  units_.resize(columns());
  for (Index output = 0; output < weights.rows; ++output) {
    if (is_coarse_) {
      units_[output] = round_weights(row_of(weights, output), column);
    } else {
      quantise(weights.row_range(output, 1), {{column.data(), 1, std::ssize(column), 0}, &units_[output]});
    }
    place_column(column, output, integers_);
  }
}

void PackedMatrix::pack_bytes(ConstMatrixView weights) {
  std::vector<std::int8_t> column(round_up(depth_, 4));
  bytes_.resize(columns() / kPanel * ceil_div(depth_, 4));
  units_.resize(columns());
  totals_.resize(columns());
  for (Index output = 0; output < weights.rows; ++output) {
    units_[output] = round_weights(row_of(weights, output), column);
    totals_[output] = std::accumulate(column.begin(), column.end(), 0);
    place_column(column, output, bytes_);
  }
}

PackedMatrix::Input::Input(const PackedMatrix& matrix, Index rows, Workspace& workspace) : matrix_(matrix) {
  if (matrix.units_.empty()) return;
  const Index per_float = matrix.bytes_.empty() ? 2 : 4;
  const Index depth = round_up(matrix.depth_, per_float);
  // In floats. The extra line keeps rows out of each other's cache sets.
  const Index stride = round_up(depth / per_float, kPanel) + kPanel;
  storage_ = workspace.matrix(rows, stride + 2);
  float* const units = storage_.data + rows * stride;
  if (matrix.bytes_.empty()) {
    integers_ = {{reinterpret_cast<std::int16_t*>(storage_.data), rows, depth, 2 * stride}, units};
  } else {
    bytes_ = {{reinterpret_cast<std::uint8_t*>(storage_.data), rows, depth, 4 * stride},
              units,
              reinterpret_cast<std::int32_t*>(units + rows)};
  }
}

void PackedMatrix::Input::set(ConstMatrixView rows) {
  assert(rows.columns == matrix_.depth_);
  floats_ = rows;
  integers_.values.rows = rows.rows;
  bytes_.values.rows = rows.rows;
  if (!matrix_.bytes_.empty()) return quantise_bytes(rows, bytes_);
  if (matrix_.is_coarse_) return quantise_coarsely(rows, integers_);
  if (!matrix_.integers_.empty()) quantise(rows, integers_);
}

void PackedMatrix::Input::multiply(Index first_column, MatrixView out, Store store) const {
  const Index panel = first_column / kPanel;
  const float* const bias = &matrix_.bias_[first_column];
  if (matrix_.units_.empty()) {
    const Index depth = matrix_.depth_;
    return multiply_floats(floats_, {matrix_.floats_[panel * depth].values, kPanel, kPanel * depth, bias},
                           out, store);
  }
  const float* const units = &matrix_.units_[first_column];
  if (matrix_.bytes_.empty()) {
    const Index pairs = integers_.values.columns / 2;
    return multiply_integers(integers_, {matrix_.integers_[panel * pairs].values, units, bias}, out, store);
  }
  const Index fours = bytes_.values.columns / 4;
  multiply_bytes(bytes_, {matrix_.bytes_[panel * fours].values, units, &matrix_.totals_[first_column], bias},
                 out, store);
}

}  // namespace unbraid
