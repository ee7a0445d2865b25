#include "model/style/style_encoder.h"

#include <algorithm>
#include <numbers>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::style {
namespace {

constexpr Index kBlocks = 4;
constexpr Index kLastKernel = 5;
constexpr Index kFramesPerColumn = 1 << kBlocks;

/// A long input is taken in pieces, so that memory does not grow with it. A column of features depends on 61
/// frames to each side, so pieces with this margin give what one pass would.
constexpr Index kPieceFrames = 1024;
constexpr Index kMarginFrames = 64;

/// Each branch of a block is scaled by this, so that their sum keeps its variance.
constexpr float kBranchGain = 1 / std::numbers::sqrt2_v<float>;

Filter read_square(const Weights& weights, Index inputs, Index size) {
  return weights.filter({weights.rows_of("weight"), inputs, size, size});
}

Filter with_branch_gain(const Filter& filter) {
  return fold_scale(filter, {std::vector(filter.outputs, kBranchGain), std::vector(filter.outputs, 0.0F)});
}

/// The mean of each 2x2 square, with the branch's gain. An odd last column is used twice.
Tensor pool(ConstTensorView in, Workspace& workspace) {
  const std::vector<float> share(in.channels, kBranchGain / 4);
  Tensor out = workspace.tensor(in.height / 2, ceil_div(in.width, 2), in.channels);
  workspace.for_each(out.height, [&](Index y, Workspace&) {
    zero_rows(out.row(y));
    for (const Index from : {2 * y, 2 * y + 1}) {
      accumulate_rows(in.column_range(0, out.width, 2).row(from), share.data(), out.row(y));
      accumulate_rows(in.column_range(1, in.width / 2, 2).row(from), share.data(),
                      out.row(y).row_range(0, in.width / 2));
      if (in.width % 2 == 0) continue;
      accumulate_rows(in.row(from).row_range(in.width - 1, 1), share.data(),
                      out.row(y).row_range(out.width - 1, 1));
    }
  });
  return out;
}

void leak(TensorView x, Workspace& workspace) {
  workspace.for_each(x.height,
                     [&](Index y, Workspace&) { activate(Activation::leaky_relu, x.row(y), {}, x.row(y)); });
}

}  // namespace

StyleEncoder::Block::Block(const Weights& weights, Index inputs)
    : first_((weights / "conv1").filter({inputs, inputs, 3, 3})),
      shrink_((weights / "downsample_res.conv").filter({inputs, 1, 3, 3}),
              {.stride = {2, 2}, .groups = inputs}),
      second_(with_branch_gain(read_square(weights / "conv2", inputs, 3))) {
  if (outputs() != inputs) widen_.emplace((weights / "conv1x1").filter({outputs(), inputs, 1, 1}, false));
}

Tensor StyleEncoder::Block::apply(Tensor in, Workspace& workspace) const {
  // The reference widens before it pools. The order makes no difference, and this one is a quarter of the
  // work.
  Tensor shortcut = pool(in, workspace);
  if (widen_) shortcut = widen_->same(shortcut, {}, workspace);
  leak(in, workspace);
  const Tensor shrunk = workspace.tensor(shortcut.height, shortcut.width, in.channels);
  shrink_.run(first_.same(in, {}, workspace), {1, 1}, shrunk, {Activation::leaky_relu}, workspace);
  return second_.same(shrunk, {.residual = shortcut}, workspace);
}

StyleEncoder::Half StyleEncoder::read_half(const Weights& weights) {
  Convolution stem(read_square(weights / "shared.0", 1, 3));
  std::vector<Block> blocks;
  for (Index block = 1; block <= kBlocks; ++block) {
    blocks.emplace_back(weights / "shared" / block,
                        blocks.empty() ? stem.outputs() : blocks.back().outputs());
  }
  Convolution last(read_square(weights / "shared.6", blocks.back().outputs(), kLastKernel));
  Convolution project((weights / "unshared").filter({weights.rows_of("unshared.weight"), last.outputs()}));
  return {std::move(stem), std::move(blocks), std::move(last), std::move(project)};
}

StyleEncoder::StyleEncoder(const NamedTensors& tensors) {
  const Weights weights(tensors, Precision::exact);
  for (const std::string_view half : kHalves) halves_.push_back(read_half(weights / half));
  weights.check_all_used();
}

Tensor StyleEncoder::features(const Half& half, ConstTensorView mel, Workspace& workspace) {
  Tensor all =
      workspace.tensor(kLastKernel, ceil_div(mel.width, kFramesPerColumn), half.blocks.back().outputs());
  for (Index start = 0; start < mel.width; start += kPieceFrames) {
    const Index first = std::max<Index>(start - kMarginFrames, 0);
    const Index end = std::min(start + kPieceFrames + kMarginFrames, mel.width);
    Tensor x = half.stem.same(mel.column_range(first, end - first), {}, workspace);
    for (const Block& block : half.blocks) x = block.apply(std::move(x), workspace);
    const Index columns = ceil_div(std::min(kPieceFrames, mel.width - start), kFramesPerColumn);
    for (Index y = 0; y < kLastKernel; ++y) {
      activate(Activation::leaky_relu, x.row(y).row_range((start - first) / kFramesPerColumn, columns), {},
               all.row(y).row_range(start / kFramesPerColumn, columns));
    }
  }
  return all;
}

std::vector<float> StyleEncoder::encode(ConstTensorView mel, Workspace& workspace) const {
  if (mel.height != kMelBands || mel.width < kMinFrames) {
    throw Error(
        concat("the style encoder needs ", kMelBands, " mel bands and at least ", kMinFrames, " frames"));
  }
  std::vector<float> style;
  for (const Half& half : halves_) {
    const Tensor x = features(half, mel, workspace);
    // The mean of a convolution is the convolution of the mean window, which is one window's work.
    const Index windows = x.width - kLastKernel + 1;
    const std::vector<float> share(x.channels, 1 / static_cast<float>(windows));
    const Tensor window = workspace.tensor(kLastKernel, kLastKernel, x.channels);
    zero_rows(window.pixels());
    for (Index y = 0; y < kLastKernel; ++y) {
      for (Index first = 0; first < windows; ++first)
        accumulate_rows(x.row(y).row_range(first, kLastKernel), share.data(), window.row(y));
    }
    const Tensor summary = workspace.matrix(1, half.last.outputs());
    half.last.run(window, {}, summary, {Activation::leaky_relu}, workspace);
    const Tensor values = half.project.same(summary, {}, workspace);
    style.insert(style.end(), values.data, values.data + values.channels);
  }
  return style;
}

}  // namespace unbraid::style
