#include "model/masknet/dual_path.h"

#include <array>

namespace unbraid::masknet {

DualPathBlock::Sweep::Sweep(const Weights& weights, Index channels, Index directions)
    : norm((weights / "norm").channel_scale(channels)),
      lstm((weights / "lstm").lstm(channels, channels)),
      project(weights.convolution((weights / "out").filter({channels, directions * channels}))) {}

DualPathBlock::DualPathBlock(const Weights& weights, Index channels)
    : across_(weights / "across", channels, 2),
      across_back_((weights / "across.lstm").lstm(channels, channels, true)),
      onward_(weights / "onward", channels, 1) {
  if (weights.has("backward.out.weight")) backward_.emplace(weights / "backward", channels, 1);
}

void DualPathBlock::apply(TensorView x, Timeline& timeline) const {
  Workspace& workspace = timeline.workspace();
  const Tensor standard = workspace.tensor(x.height, x.width, x.channels);
  const Tensor hidden = workspace.tensor(x.height, x.width, 2 * x.channels);
  const TensorView first = hidden.channel_range(0, x.channels);
  const TensorView second = hidden.channel_range(x.channels, x.channels);

  standardise_pixels(x, standard, workspace);
  run_lstms(std::array{LstmPass{&across_.lstm, standard, across_.norm.affine(), first},
                       LstmPass{&across_back_, standard, across_.norm.affine(), second, true}},
            workspace);
  across_.project.run(hidden, {}, x, {.residual = x}, workspace);

  standardise_pixels(x, standard, workspace);
  const bool both_ways = backward_ && !timeline.is_live();
  std::array<LstmPass, 2> passes{LstmPass{&onward_.lstm, standard.transposed(), onward_.norm.affine(),
                                          first.transposed(), false,
                                          timeline.lstm_state(onward_.lstm, x.width)}};
  if (both_ways)
    passes[1] = {&backward_->lstm, standard.transposed(), backward_->norm.affine(), second.transposed(),
                 true};
  run_lstms(std::span(passes).first(both_ways ? 2 : 1), workspace);
  onward_.project.run(first, {}, x, {.residual = x}, workspace);
  if (both_ways) backward_->project.run(second, {}, x, {.residual = x}, workspace);
}

}  // namespace unbraid::masknet
