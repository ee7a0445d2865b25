#include "model/htdemucs/decoder.h"

#include <algorithm>

#include "model/weights/filter_edits.h"

namespace unbraid::htdemucs {
namespace {

Weights decoder_weights(const Weights& network, const Config& config, Branch branch, Index level) {
  return network / (branch == Branch::spectrum ? "decoder" : "tdecoder") / (config.depth - 1 - level);
}

/// Output `kStride * i + phase` of the transposed convolution takes tap `phase + kStride` of input `i - 1`
/// and tap `phase` of input `i`. All phases share those inputs, so they are the outputs of one convolution.
Filter phases_side_by_side(const Filter& transposed, Branch branch) {
  Filter filter{
      .outputs = kStride * transposed.outputs, .size = along(branch, 2, 1), .inputs = transposed.inputs};
  for (Index phase = 0; phase < kStride; ++phase) {
    filter.bias.insert(filter.bias.end(), transposed.bias.begin(), transposed.bias.end());
    for (Index output = 0; output < transposed.outputs; ++output) {
      for (const Index tap : {phase + kStride, phase}) {
        const auto weights = transposed.weights.begin() + (output * kTaps + tap) * filter.inputs;
        filter.weights.insert(filter.weights.end(), weights, weights + filter.inputs);
      }
    }
  }
  return filter;
}

Convolution lengthening(const Weights& weights, const Config& config, Branch branch, Index level,
                        std::span<const Index> stems) {
  const Index outputs =
      level == 0 ? planes_of(branch) * std::ssize(config.stems) : config.channels_at(level - 1);
  Filter filter = weights.transposed_filter(
      weight_shape(branch, config.channels_at(level), outputs, along(branch, kTaps, 1)));
  if (level > 0) return weights.convolution(phases_side_by_side(filter, branch));
  // Float at any precision, so that a stem is the same whichever others are wanted.
  return Convolution(phases_side_by_side(output_runs(filter, stems, planes_of(branch)), branch));
}

}  // namespace

DecoderLevel::DecoderLevel(const Weights& network, const Config& config, Branch branch, Index level,
                           std::span<const Index> stems)
    : branch_(branch),
      last_(level == 0),
      rewrite_(rewrite_for(decoder_weights(network, config, branch, level) / "rewrite", branch,
                           config.channels_at(level))),
      residual_(decoder_weights(network, config, branch, level) / "dconv", config.channels_at(level),
                (config.dconv_mode & 2) != 0 ? config.dconv_depth : 0),
      lengthen_(lengthening(decoder_weights(network, config, branch, level) / "conv_tr", config, branch,
                            level, stems)) {}

DecoderLevel::Rewrite DecoderLevel::rewrite_for(const Weights& weights, Branch branch, Index channels) {
  const Filter filter = weights.filter(weight_shape(branch, 2 * channels, channels, {3, 3}));
  if (branch == Branch::spectrum) return WinogradConvolution(filter);
  return weights.convolution(filter);
}

Tensor DecoderLevel::rewrite(ConstTensorView in, Workspace& workspace) const {
  if (branch_ == Branch::spectrum)
    return std::get<WinogradConvolution>(rewrite_).same(in, {Activation::glu}, workspace);
  Tensor out = workspace.matrix(in.width, in.channels);
  for_each_stretch(in.width, workspace, [&](Stretch stretch, Workspace& local) {
    std::get<Convolution>(rewrite_).run(in, {0, 1 - stretch.first}, stretch.of(out), {Activation::glu},
                                        local);
  });
  return out;
}

Tensor DecoderLevel::refine(ConstTensorView in, Workspace& workspace) const {
  Tensor out = rewrite(in, workspace);
  workspace.end_stage("decoder rewrites");
  for_each_signal(out.height, workspace,
                  [&](Index y, Workspace& local) { residual_.apply(out.row_range(y, 1), local); });
  workspace.end_stage("decoder residuals");
  return out;
}

void DecoderLevel::store(ConstMatrixView sums, MatrixView out) const {
  if (last_) return copy_rows(sums, out);
  activate(Activation::gelu, sums, out, out);
}

void DecoderLevel::lengthen(ConstTensorView in, TensorView out, Workspace& workspace) const {
  const Extent before = along(branch_, 1, 0);  // the first pair of neighbours starts outside
  const Extent pairs{in.height + before.y, in.width + before.x};
  const Index across = stretches_in(pairs.x);
  workspace.for_each(pairs.y * across, [&](Index task, Workspace& local) {
    const Index y = task / across;
    const Stretch stretch = stretch_of(pairs.x, task % across);
    const Tensor sums = local.matrix(stretch.count, lengthen_.outputs());
    lengthen_.run(in, {before.y - y, before.x - stretch.first}, sums, {}, local);

    if (branch_ == Branch::waveform) {
      const Index start = stretch.first * kStride - kPadding;
      const Index first = std::clamp<Index>(start, 0, out.width);
      const Index count = std::min(start + stretch.count * kStride, out.width) - first;
      return store({sums.data + (first - start) * out.channels, count, out.channels, out.channels},
                   out.row(0).row_range(first, count));
    }
    for (Index phase = 0; phase < kStride; ++phase) {
      const Index row = y * kStride + phase - kPadding;
      if (row < 0 || row >= out.height) continue;
      store(sums.pixels().column_range(phase * out.channels, out.channels), stretch.of(out).row(row));
    }
  });
  workspace.end_stage("transposed convolutions");
}

}  // namespace unbraid::htdemucs
