#include "model/mdx23c/stage.h"

#include "model/kernels/instance_norm.h"
#include "model/kernels/linear.h"

namespace unbraid::mdx23c {
namespace {

void prepare_rows(ConstMatrixView in, const InstanceNorm& norm, MatrixView out) {
  transform_rows(in, norm.affine(), out);
  activate(Activation::gelu, out, {}, out);
}

/// `matrix` times the prepared `in`, which is [frequencies, channels]. With the weights on the left, the
/// channels stay last and nothing is transposed.
ScratchRows across_frequency(std::span<const float> matrix, ConstMatrixView in, const InstanceNorm& norm,
                             Workspace& workspace) {
  const Index outputs = std::ssize(matrix) / in.rows;
  const Index padded = round_up(in.columns, kPanel);
  const ScratchRows prepared(in.rows, padded, workspace);
  zero_rows(prepared.column_range(in.columns, padded - in.columns));
  prepare_rows(in, norm, prepared.column_range(0, in.columns));
  ScratchRows product(outputs, padded, workspace);
  multiply_floats({matrix.data(), outputs, in.rows, in.rows}, FloatPanels::of(prepared), product);
  workspace.count_operations(outputs * in.rows * in.columns);
  return product;
}

}  // namespace

void prepare(ConstTensorView in, const ChannelScale& norm, TensorView out, Workspace& workspace) {
  const InstanceNorm measured(in, norm, workspace);
  workspace.for_each(in.height, [&](Index t, Workspace&) { prepare_rows(in.row(t), measured, out.row(t)); });
  workspace.end_stage("norms");
}

/// Winograd's weights are four times the size, which the deepest levels, with their many channels and few
/// pixels, do not repay.
Block::Square Block::square_for(const Weights& weights, const Config& config, Index level, Index inputs) {
  const Index channels = config.channels_at(level);
  const Filter filter = weights.filter({channels, inputs, 3, 3}, false);
  const Index columns = config.columns_for(config.chunk_frames) / config.pixel_at(level)[0];
  if (channels <= 512 && columns * config.frequencies_at(level) >= 2 * channels)
    return weights.winograd(filter);
  return weights.convolution(filter);
}

Block::Block(const Weights& weights, const Config& config, Index level, Index inputs)
    : inner_(config.frequencies_at(level) / config.bottleneck_factor),
      first_norm_((weights / "tfc1.0").channel_scale(inputs)),
      first_(square_for(weights / "tfc1.2", config, level, inputs)),
      narrow_norm_((weights / "tdf.0").channel_scale(config.channels_at(level))),
      narrow_(weights.values("tdf.2.weight", {inner_, config.frequencies_at(level)})),
      widen_norm_((weights / "tdf.3").channel_scale(config.channels_at(level))),
      widen_(weights.values("tdf.5.weight", {config.frequencies_at(level), inner_})),
      second_norm_((weights / "tfc2.0").channel_scale(config.channels_at(level))),
      second_(square_for(weights / "tfc2.2", config, level, config.channels_at(level))),
      shortcut_(weights.convolution(
          (weights / "shortcut").filter({config.channels_at(level), inputs, 1, 1}, false))) {}

Tensor Block::convolve(const Square& square, ConstTensorView in, Workspace& workspace) {
  Tensor out =
      std::visit([&](const auto& convolution) { return convolution.same(in, {}, workspace); }, square);
  workspace.end_stage(std::holds_alternative<Convolution>(square) ? "direct 3x3" : "Winograd 3x3");
  return out;
}

void Block::add_across_frequency(TensorView x, Workspace& workspace) const {
  const Tensor inner = workspace.tensor(x.height, inner_, x.channels);
  const InstanceNorm outer_norm(x, narrow_norm_, workspace);
  workspace.for_each(x.height, [&](Index t, Workspace& local) {
    copy_rows(across_frequency(narrow_, x.row(t), outer_norm, local).column_range(0, x.channels),
              inner.row(t));
  });
  const InstanceNorm inner_norm(inner, widen_norm_, workspace);
  workspace.for_each(x.height, [&](Index t, Workspace& local) {
    activate(Activation::none, across_frequency(widen_, inner.row(t), inner_norm, local), x.row(t), x.row(t));
  });
  workspace.end_stage("across frequency");
}

void Block::apply(ConstTensorView in, TensorView out, Workspace& workspace) const {
  Tensor x = workspace.tensor(in.height, in.width, in.channels);
  prepare(in, first_norm_, x, workspace);
  x = convolve(first_, x, workspace);
  add_across_frequency(x, workspace);
  prepare(x, second_norm_, x, workspace);
  x = convolve(second_, x, workspace);
  shortcut_.run(in, {}, out, {.residual = x}, workspace);
  workspace.end_stage("shortcuts");
}

Stage::Stage(const Weights& weights, const Config& config, Index level, Index inputs)
    : channels_(config.channels_at(level)) {
  for (Index block = 0; block < config.blocks; ++block)
    blocks_.emplace_back(weights / "blocks" / block, config, level, block == 0 ? inputs : channels_);
}

Tensor Stage::apply(Tensor in, Index room, Workspace& workspace) const {
  for (const Block& block : blocks_) {
    const Index before = &block == &blocks_.back() ? room : 0;
    Tensor out = workspace.tensor(in.height, in.width, before + channels_);
    block.apply(in, out.channel_range(before, channels_), workspace);
    in = std::move(out);
  }
  return in;
}

}  // namespace unbraid::mdx23c
