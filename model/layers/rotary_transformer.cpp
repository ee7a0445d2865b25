#include "model/layers/rotary_transformer.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/attention.h"
#include "model/layers/rms_norm.h"
#include "model/weights/filter_edits.h"

namespace unbraid {
namespace {

/// The file pairs neighbouring channels, and `rotate_rows` pairs the halves of a head. A score is the same in
/// any order that queries and keys share, so theirs is changed here, once.
std::vector<Index> pairs_as_halves(Index heads, Index width) {
  std::vector<Index> order;
  for (Index first = 0; first < 2 * heads * width; first += width) {
    for (const Index side : {0, 1}) {
      for (Index channel = side; channel < width; channel += 2) order.push_back(first + channel);
    }
  }
  for (Index channel = 0; channel < heads * width; ++channel) order.push_back(2 * heads * width + channel);
  return order;
}

Linear projection_of(const Weights& attention, Index channels, Index heads, Index width) {
  const Filter stored = (attention / "to_qkv").filter({3 * heads * width, channels}, false);
  Filter filter = stack_outputs(output_runs(stored, pairs_as_halves(heads, width), 1),
                                (attention / "to_gates").filter({heads, channels}));
  filter.outputs = round_up(filter.outputs, kPanel);
  filter.weights.resize(filter.outputs * channels);
  filter.bias.resize(filter.outputs);
  return linear_of(attention, behind_rms_norm(attention / "norm", std::move(filter)));
}

Linear widening_of(const Weights& net, Index channels) {
  return linear_of(net, behind_rms_norm(net / 0, (net / 1).filter({net.rows_of("1.weight"), channels})));
}

/// Multiplies each head by the sigmoid of its own column of `gates`.
void gate_heads(ConstMatrixView gates, MatrixView heads) {
  const Index width = heads.columns / gates.columns;
  for (Index row = 0; row < heads.rows; ++row) {
    for (Index head = 0; head < gates.columns; ++head) {
      const float gain = 1 / (1 + std::exp(-gates[row][head]));
      for (float& value : std::span(heads[row] + head * width, width)) value *= gain;
    }
  }
}

}  // namespace

RotaryTransformer::Block::Block(const Weights& weights, Index channels, Index head_width)
    : heads(weights.rows_of("0.to_gates.weight")),
      width(head_width),
      precision(weights.precision()),
      to_heads(projection_of(weights / 0, channels, heads, width)),
      from_heads(linear_of(weights, (weights / "0.to_out.0").filter({channels, heads * width}, false))),
      widen(widening_of(weights / "1.net", channels)),
      narrow(linear_of(weights, (weights / "1.net.4").filter({channels, widen.outputs()}))) {
  // Every block of an axis lists the one tensor that `turns` came from.
  weights.skip("0.rotary_embed.freqs");
}

void RotaryTransformer::Block::project(ConstMatrixView tokens, ConstTensorView rotation, MatrixView projected,
                                       Workspace& workspace) const {
  const ScratchRows normalised(tokens.rows, tokens.columns, workspace);
  normalise_rows(tokens, nullptr, normalised);
  to_heads.apply(normalised, Activation::none, projected, workspace);
  for (Index head = 0; head < 2 * heads; ++head)
    rotate_rows(rotation.row(0), rotation.row(1), projected.column_range(head * width, width));
}

void RotaryTransformer::Block::add_results(MatrixView projected, MatrixView tokens,
                                           Workspace& workspace) const {
  const MatrixView attended = projected.column_range(0, heads * width);
  gate_heads(projected.column_range(3 * heads * width, heads), attended);
  from_heads.add_to(attended, tokens, workspace);

  const ScratchRows normalised(tokens.rows, tokens.columns, workspace);
  const ScratchRows hidden(tokens.rows, widen.outputs(), workspace);
  normalise_rows(tokens, nullptr, normalised);
  widen.apply(normalised, Activation::gelu, hidden, workspace);
  narrow.add_to(hidden, tokens, workspace);
}

void RotaryTransformer::Block::apply(MatrixView tokens, Index length, ConstTensorView rotation,
                                     Workspace& workspace) const {
  const ScratchRows projected(tokens.rows, to_heads.outputs(), workspace);
  for_each_row_block(tokens.rows, workspace, [&](Index first, Index count, Workspace& local) {
    project(tokens.row_range(first, count), rotation.column_range(first, count),
            projected.row_range(first, count), local);
  });

  const TensorView sequences{.data = projected.data,
                             .height = tokens.rows / length,
                             .width = length,
                             .channels = projected.columns,
                             .row_stride = length * projected.stride,
                             .pixel_stride = projected.stride};
  const auto part = [&](Index number) {
    return sequences.channel_range(number * heads * width, heads * width);
  };
  attend({.queries = part(0), .keys = part(1), .values = part(2), .heads = heads, .precision = precision},
         part(0), workspace);

  for_each_row_block(tokens.rows, workspace, [&](Index first, Index count, Workspace& local) {
    add_results(projected.row_range(first, count), tokens.row_range(first, count), local);
  });
}

RotaryTransformer::RotaryTransformer(const Weights& weights, Index channels, std::vector<float> turns,
                                     std::vector<float> output_gains)
    : turns_(std::move(turns)), output_gains_(std::move(output_gains)) {
  const Weights blocks = weights / "layers";
  do {
    blocks_.emplace_back(blocks / std::ssize(blocks_), channels, 2 * std::ssize(turns_));
  } while (blocks.has_module(std::to_string(blocks_.size())));
}

Index RotaryTransformer::floats_per_token() const {
  Index most = 0;
  for (const Block& block : blocks_)
    most = std::max(most, block.to_heads.inputs() + block.to_heads.outputs());
  return most;
}

Tensor RotaryTransformer::rotation_for(Index sequences, Index length, Workspace& workspace) const {
  Tensor rotation = workspace.tensor(2, sequences * length, std::ssize(turns_));
  for_each_row_block(rotation.width, workspace, [&](Index first, Index count, Workspace&) {
    for (Index token = first; token < first + count; ++token) {
      for (Index pair = 0; pair < rotation.channels; ++pair) {
        // Rounded to a float, as it was in training.
        const float angle = static_cast<float>(token % length) * turns_[pair];
        rotation.at(0, token)[pair] = std::cos(angle);
        rotation.at(1, token)[pair] = std::sin(angle);
      }
    }
  });
  return rotation;
}

void RotaryTransformer::apply(TensorView x, Workspace& workspace) const {
  constexpr Index kTaskTokens = 126;  // short sequences go together, up to one block of rows
  const Index length = x.width;
  const Index together = std::max<Index>(kTaskTokens / length, 1);
  const Tensor rotation = rotation_for(together, length, workspace);
  workspace.for_each(ceil_div(x.height, together), [&](Index task, Workspace& local) {
    const TensorView sequences = x.row_range(task * together, std::min(together, x.height - task * together));
    const ScratchRows tokens(sequences.height * length, x.channels, local);
    const auto tokens_of = [&](Index sequence) { return tokens.row_range(sequence * length, length); };
    for (Index sequence = 0; sequence < sequences.height; ++sequence)
      copy_rows(sequences.row(sequence), tokens_of(sequence));
    for (const Block& block : blocks_) block.apply(tokens, length, rotation, local);
    if (!output_gains_.empty()) normalise_rows(tokens, output_gains_.data(), tokens);
    for (Index sequence = 0; sequence < sequences.height; ++sequence)
      copy_rows(tokens_of(sequence), sequences.row(sequence));
  });
}

}  // namespace unbraid
