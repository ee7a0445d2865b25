#include "model/scnet/dual_path.h"

#include <array>

namespace unbraid::scnet {

DualPathLayer::Path::Path(const Weights& weights, Index number, Index channels, Index units)
    : norm((weights / "norm_layers" / number).channel_scale(channels)),
      forward((weights / "lstm_layers" / number).lstm(channels, units)),
      backward((weights / "lstm_layers" / number).lstm(channels, units, true)),
      project(weights.convolution((weights / "linear_layers" / number).filter({channels, 2 * units}))) {}

void DualPathLayer::Path::apply(TensorView x, bool along_frequency, Workspace& workspace) const {
  const Index units = forward.units();
  const Tensor hidden = workspace.tensor(x.height, x.width, 2 * units);
  const GroupNorm normalised(x, norm, workspace);
  const TensorView in = along_frequency ? x.transposed() : x;
  const TensorView out = along_frequency ? hidden.transposed() : static_cast<TensorView>(hidden);
  run_lstms(std::array{LstmPass{&forward, in, normalised.affine(), out.channel_range(0, units)},
                       LstmPass{&backward, in, normalised.affine(), out.channel_range(units, units), true}},
            workspace);
  workspace.end_stage("LSTMs");
  project.run(hidden, {}, x, {.residual = x}, workspace);
  workspace.end_stage("projections");
}

DualPathLayer::DualPathLayer(const Weights& weights, Index channels, Index units)
    : frequency_(weights, 0, channels, units), time_(weights, 1, channels, units) {}

void DualPathLayer::apply(TensorView x, Workspace& workspace) const {
  frequency_.apply(x, true, workspace);
  time_.apply(x, false, workspace);
}

}  // namespace unbraid::scnet
