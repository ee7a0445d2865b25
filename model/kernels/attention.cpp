#include "model/kernels/attention.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/gemm.h"
#include "model/kernels/prefetch.h"
#include "model/kernels/rows.h"
#include "model/kernels/softmax.h"

// Everything is held transposed, with a query in each column: scores = keys * queries', and then
// out' = values' * weights. So the softmax runs down lanes, the weights are a right-hand matrix as they lie,
// and neither the head's width nor the number of keys needs padding.

namespace unbraid {
namespace {

/// A tile of scores is [kTileKeys, kTileQueries], which is 24 kB.
constexpr Index kTileQueries = 64;
constexpr Index kTileKeys = 96;
/// The most tiles of queries in a task. They share each block of keys, and stay in the second-level cache.
constexpr Index kTaskTiles = 16;

/// Room for left-hand matrices of up to a given size, in either arithmetic.
class LeftOperand {
 public:
  LeftOperand(Index rows, Index depth, bool integers, Workspace& workspace)
      : storage_(workspace.matrix(rows + 1, std::max(rows, depth))), in_integers_(integers) {}

  /// `rows` must outlive its use.
  void set(ConstMatrixView rows) {
    floats_ = rows;
    if (!in_integers_) return;
    const Index depth = round_up(rows.columns, 2);
    integers_ = {{reinterpret_cast<std::int16_t*>(storage_.at(0, 1)), rows.rows, depth, depth},
                 storage_.data};
    quantise(rows, integers_);
  }

  /// `right` is [depth, columns], or what `to_right_operand` made of that.
  void multiply(ConstMatrixView right, MatrixView out, Store store) const {
    if (!in_integers_) return multiply_floats(floats_, FloatPanels::of(right), out, store);
    const IntegerPanels panels{reinterpret_cast<const std::int16_t*>(right[1]), right[0], nullptr};
    multiply_integers(integers_, panels, out, store);
  }

 private:
  Tensor storage_;
  bool in_integers_;
  ConstMatrixView floats_;
  IntegerRows integers_{};
};

/// Writes a row of units and then the panels into `room`, which is dense and a row taller than `in`.
void to_right_operand(ConstMatrixView in, MatrixView room) {
  quantise_columns(in, reinterpret_cast<std::int16_t*>(room[1]), room[0]);
}

/// Some queries of one head, on their way through all of its keys.
class QueryBlock {
 public:
  QueryBlock(ConstMatrixView queries, bool integers, Workspace& workspace)
      : count_(queries.rows),
        width_(queries.columns),
        integers_(integers),
        queries_(workspace.tensor(ceil_div(count_, kTileQueries), width_ + 1, kTileQueries)),
        state_(workspace.tensor(queries_.height, 2 + width_, kTileQueries)),
        scores_(workspace.matrix(kTileKeys, kTileQueries)),
        rounded_scores_(workspace.matrix(kTileKeys + 1, kTileQueries)) {
    for (Index tile = 0; tile < queries_.height; ++tile) {
      // The sums are free until the first keys come.
      const MatrixView columns = integers ? softmax(tile).sums : queries_.row(tile).row_range(0, width_);
      const Index count = queries_in(tile);
      transpose_rows(queries.row_range(tile * kTileQueries, count), columns.column_range(0, count));
      zero_rows(columns.column_range(count, columns.columns - count));
      if (integers) to_right_operand(columns, queries_.row(tile));
      softmax(tile).reset();
    }
  }

  /// Takes in `count` keys, and their values transposed. Meanwhile it asks for the next ones.
  void meet(const LeftOperand& keys, const LeftOperand& values, Index count, bool is_first,
            ConstMatrixView next_keys, ConstMatrixView next_values) {
    const float scale = 1 / std::sqrt(static_cast<float>(width_));
    for (Index tile = 0; tile < queries_.height; ++tile) {
      const RunningSoftmax running = softmax(tile);
      const MatrixView scores = scores_.pixels().row_range(0, count).column_range(0, running.sums.columns);
      prefetch_part(next_keys, tile, queries_.height);
      keys.multiply(queries_.row(tile), scores, Store::replace);
      prefetch_part(next_values, tile, queries_.height);
      const MatrixView weights = integers_ ? rounded_scores_.pixels() : scores;
      if (integers_) {
        running.weigh_in_integers(scores, scale, !is_first, reinterpret_cast<std::int16_t*>(weights[1]),
                                  weights[0]);
      } else {
        running.weigh(scores, scale, !is_first);
      }
      values.multiply(weights, running.sums, is_first ? Store::replace : Store::add);
    }
  }

  void write(MatrixView out) const {
    for (Index tile = 0; tile < queries_.height; ++tile) {
      const RunningSoftmax running = softmax(tile);
      running.finish();
      const Index count = queries_in(tile);
      transpose_rows(running.sums.column_range(0, count), out.row_range(tile * kTileQueries, count));
    }
  }

 private:
  Index queries_in(Index tile) const { return std::min(kTileQueries, count_ - tile * kTileQueries); }

  RunningSoftmax softmax(Index tile) const {
    const MatrixView state = state_.row(tile).column_range(0, round_up(queries_in(tile), kPanel));
    return {.peaks = state[0], .totals = state[1], .sums = state.row_range(2, width_)};
  }

  Index count_;
  Index width_;
  bool integers_;
  Tensor queries_;  // [tiles, width and a row to spare, kTileQueries]
  Tensor state_;    // [tiles, peaks and totals and width, kTileQueries]
  Tensor scores_;
  Tensor rounded_scores_;
};

void attend_block(ConstMatrixView queries, ConstMatrixView keys, ConstMatrixView values, bool integers,
                  MatrixView out, Workspace& workspace) {
  const Index width = queries.columns;
  QueryBlock block(queries, integers, workspace);
  // Rows as they lie are a whole token apart, and would crowd into a few sets of the cache.
  const Tensor dense_keys = workspace.matrix(kTileKeys, width);
  const Tensor transposed_values = workspace.matrix(width, kTileKeys);
  LeftOperand key_operand(kTileKeys, width, integers, workspace);
  LeftOperand value_operand(width, kTileKeys, integers, workspace);
  for (Index first = 0; first < keys.rows; first += kTileKeys) {
    const Index count = std::min(kTileKeys, keys.rows - first);
    const MatrixView key_rows = dense_keys.pixels().row_range(0, count);
    const MatrixView value_rows = transposed_values.pixels().column_range(0, count);
    copy_rows(keys.row_range(first, count), key_rows);
    transpose_rows(values.row_range(first, count), value_rows);
    key_operand.set(key_rows);
    value_operand.set(value_rows);
    const Index next = first + count;
    const Index next_count = std::min(kTileKeys, keys.rows - next);
    block.meet(key_operand, value_operand, count, first == 0, keys.row_range(next, next_count),
               values.row_range(next, next_count));
  }
  block.write(out);
}

}  // namespace

void attend(const AttentionInput& in, TensorView out, Workspace& workspace) {
  assert(in.keys.width > 0 && in.keys.width == in.values.width && out.channels % in.heads == 0);
  const Index width = out.channels / in.heads;
  const bool integers = in.precision != Precision::exact && integers_multiply_faster();
  // No query depends on another, so the blocks may shrink until every thread has several.
  const Index all_heads = out.height * in.heads;
  const Index tiles = ceil_div(out.width, kTileQueries);
  const Index threads = workspace.workers().threads();
  const Index for_threads = ceil_div(8 * (threads - 1), std::max<Index>(all_heads, 1));
  const Index blocks = std::min(std::max(ceil_div(tiles, kTaskTiles), for_threads), tiles);
  workspace.for_each(all_heads * blocks, [&](Index task, Workspace& local) {
    const Index sequence = task / blocks / in.heads;
    const Index head = task / blocks % in.heads;
    const Index first = task % blocks * tiles / blocks * kTileQueries;
    const Index last = std::min((task % blocks + 1) * tiles / blocks * kTileQueries, out.width);
    const auto of_head = [&](auto tensor) { return tensor.row(sequence).column_range(head * width, width); };
    attend_block(of_head(in.queries).row_range(first, last - first), of_head(in.keys), of_head(in.values),
                 integers, of_head(out).row_range(first, last - first), local);
  });
  workspace.count_operations(2 * out.height * out.width * in.keys.width * out.channels);
}

}  // namespace unbraid
