#include "model/kernels/lstm.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "model/kernels/activation.h"
#include "model/kernels/prefetch.h"

namespace unbraid {
namespace {

constexpr Index kGates = 4;

/// Puts the four gates of each kCellUnits units side by side, so that their cells can be updated while the
/// sums are still in the first-level cache. Spare units have no weights, and stay at zero.
PackedMatrix pack_gates(const LstmWeights& weights, Precision precision) {
  const Index inputs = weights.from_input.columns;
  const Index units = weights.from_hidden.columns;
  const Index depth = inputs + units;
  std::vector<float> bias(kGates * round_up(units, kCellUnits));
  std::vector<float> joined(bias.size() * depth);
  for (Index gate = 0; gate < kGates; ++gate) {
    for (Index unit = 0; unit < units; ++unit) {
      const Index from = gate * units + unit;
      const Index to = (unit / kCellUnits * kGates + gate) * kCellUnits + unit % kCellUnits;
      std::copy_n(weights.from_input[from], inputs, &joined[to * depth]);
      std::copy_n(weights.from_hidden[from], units, &joined[to * depth + inputs]);
      bias[to] = weights.bias[from];
    }
  }
  return {{joined.data(), std::ssize(bias), depth, depth}, bias, precision};
}

void run_sequences(const LstmPass& pass, Index first, Index count, Workspace& workspace) {
  const PackedMatrix& matrix = pass.lstm->matrix();
  const Index inputs = pass.in.channels;
  const Index units = pass.lstm->units();
  const Index padded_units = round_up(units, kCellUnits);

  // The extra panels keep rows out of each other's cache sets.
  const Tensor own_state = workspace.matrix(count, 2 * padded_units + kPanel);
  const Tensor operands = workspace.matrix(count, round_up(matrix.depth(), kPanel) + kPanel);
  const Tensor gates = workspace.matrix(count, kGates * kCellUnits);
  if (pass.state.data == nullptr) zero_rows(own_state.pixels());
  const MatrixView state =
      pass.state.data != nullptr ? pass.state.row_range(first, count) : own_state.pixels();
  const MatrixView hidden = state.column_range(0, padded_units);
  const MatrixView cell = state.column_range(padded_units, padded_units);
  const MatrixView joined = operands.pixels().column_range(0, matrix.depth());
  PackedMatrix::Input input(matrix, count, workspace);

  const ConstTensorView in = pass.in.row_range(first, count).transposed();
  const TensorView out = pass.out.row_range(first, count).transposed();
  for (Index done = 0; done < in.height; ++done) {
    throw_if_stopped(workspace.workers().stop);
    const Index step = pass.reverse ? in.height - 1 - done : done;
    const Index next_step = std::clamp<Index>(step + (pass.reverse ? -1 : 1), 0, in.height - 1);
    transform_rows(in.row(step), pass.affine, joined.column_range(0, inputs));
    copy_rows(hidden.column_range(0, units), joined.column_range(inputs, units));
    input.set(joined);
    for (Index unit = 0; unit < padded_units; unit += kCellUnits) {
      const Index group = unit / kCellUnits;
      prefetch_part(in.row(next_step), group, padded_units / kCellUnits);
      prefetch_part(out.row(step), group, padded_units / kCellUnits);
      input.multiply(kGates * unit, gates.pixels());
      update_lstm_cells(gates.pixels(), cell.column_range(unit, kCellUnits),
                        hidden.column_range(unit, kCellUnits));
    }
    copy_rows(hidden.column_range(0, units), out.row(step));
  }
  workspace.count_operations(count * in.height * matrix.depth() * kGates * units);
}

}  // namespace

Lstm::Lstm(const LstmWeights& weights, Precision precision)
    : units_(weights.from_hidden.columns), matrix_(pack_gates(weights, precision)) {}

Index Lstm::state_size() const {
  return 2 * round_up(units_, kCellUnits);
}

void run_lstms(std::span<const LstmPass> passes, Workspace& workspace) {
  // Every step reads all of the weights, which may outgrow the second-level cache, so blocks are large. They
  // shrink only to give each thread one.
  constexpr Index kLargestBlock = 60;
  constexpr Index kSmallestBlock = 6;
  const Index sequences = passes.front().in.height;
  const Index for_threads = ceil_div(workspace.workers().threads(), std::ssize(passes));
  const Index blocks = std::min(round_up(ceil_div(sequences, kLargestBlock), for_threads),
                                ceil_div(sequences, kSmallestBlock));
  workspace.for_each(std::ssize(passes) * blocks, [&](Index task, Workspace& local) {
    const Index first = task % blocks * sequences / blocks;
    const Index last = (task % blocks + 1) * sequences / blocks;
    run_sequences(passes[task / blocks], first, last - first, local);
  });
}

}  // namespace unbraid
