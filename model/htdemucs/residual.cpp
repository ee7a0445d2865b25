#include "model/htdemucs/residual.h"

#include <algorithm>
#include <cmath>

#include "model/htdemucs/signals.h"
#include "model/weights/filter_edits.h"

namespace unbraid::htdemucs {
namespace {

/// The middle one has the bias.
std::vector<Linear> taps_of(Filter filter) {
  filter.outputs = round_up(filter.outputs, kPanel);
  filter.weights.resize(filter.outputs * filter.depth());
  std::vector<Linear> taps;
  for (Index tap = 0; tap < filter.size.x; ++tap) {
    const ConstMatrixView weights{&filter.weights[tap * filter.inputs], filter.outputs, filter.inputs,
                                  filter.depth()};
    taps.emplace_back(weights, tap == 1 ? std::span(filter.bias) : std::span<float>(), Precision::exact);
  }
  return taps;
}

ChannelScale in_whole_panels(ChannelScale norm) {
  norm.scale.resize(round_up(std::ssize(norm.scale), kPanel));
  norm.shift.resize(norm.scale.size());
  return norm;
}

ChannelScale with_layer_scale(ChannelScale norm, const std::vector<float>& scale) {
  for (std::size_t channel = 0; channel < scale.size(); ++channel) {
    norm.scale[channel] *= scale[channel];
    norm.shift[channel] *= scale[channel];
  }
  return norm;
}

/// A GroupNorm of one group, for `count` values with these sums.
ChannelScale measured(ChannelScale norm, const Moments& sums, Index count) {
  const double mean = sums.sum / static_cast<double>(count);
  const double variance = std::max(sums.squares / static_cast<double>(count) - mean * mean, 0.0);
  const double gain = 1 / std::sqrt(variance + kNormEpsilon);
  for (std::size_t channel = 0; channel < norm.scale.size(); ++channel) {
    const double scale = gain * norm.scale[channel];
    norm.scale[channel] = static_cast<float>(scale);
    norm.shift[channel] = static_cast<float>(norm.shift[channel] - mean * scale);
  }
  return norm;
}

}  // namespace

Residual::Layer::Layer(const Weights& weights, Index channels, Index dilation_steps)
    : inner(weights.rows_of("0.weight")),
      dilation(dilation_steps),
      taps(taps_of((weights / 0).filter({inner, channels, 3}))),
      inner_norm(in_whole_panels((weights / 1).channel_scale(inner))),
      widen(linear_of(weights, (weights / 3).filter({2 * channels, inner, 1}))),
      outer_norm(with_layer_scale((weights / 4).channel_scale(2 * channels),
                                  weights.values("6.scale", {channels}))) {}

/// The steps from `first` on. With so few outputs, gathering windows would cost as much as multiplying them.
void Residual::Layer::narrow(ConstMatrixView signal, Index first, MatrixView out,
                             Workspace& workspace) const {
  taps[1].apply(signal.row_range(first, out.rows), Activation::none, out, workspace);
  for (const Index tap : {0, 2}) {
    const Index start = first + (tap - 1) * dilation;
    const Index from = std::max<Index>(start, 0);
    const Index count = std::min(start + out.rows, signal.rows) - from;
    if (count > 0)
      taps[tap].add_to(signal.row_range(from, count), out.row_range(from - start, count), workspace);
  }
}

void Residual::Layer::apply(TensorView signal, Workspace& workspace) const {
  const Index length = signal.width;
  const Tensor hidden = workspace.matrix(length, taps.front().outputs());
  std::vector<Moments> sums(stretches_in(length));
  for_each_stretch(length, workspace, [&](Stretch stretch, Workspace& local) {
    narrow(signal.row(0), stretch.first, stretch.of(hidden).row(0), local);
    sums[stretch.number] = moments_of(stretch.of(hidden).row(0));
  });

  // The wide values are made twice, to be measured and to be used: their product is cheaper than memory.
  const auto widened = [&](Stretch stretch, Workspace& local) {
    Tensor wide = local.matrix(stretch.count, widen.outputs());
    widen.apply(stretch.of(hidden).row(0).column_range(0, inner), Activation::none, wide.pixels(), local);
    return wide;
  };
  const ChannelScale first_norm = measured(inner_norm, sum_of(sums), length * inner);
  for_each_stretch(length, workspace, [&](Stretch stretch, Workspace& local) {
    const MatrixView rows = stretch.of(hidden).row(0);
    transform_rows(rows, first_norm.affine(), rows);
    activate(Activation::gelu, rows, {}, rows);
    sums[stretch.number] = moments_of(widened(stretch, local).pixels());
  });

  const ChannelScale second_norm = measured(outer_norm, sum_of(sums), length * widen.outputs());
  for_each_stretch(length, workspace, [&](Stretch stretch, Workspace& local) {
    const Tensor wide = widened(stretch, local);
    const MatrixView rows = stretch.of(signal).row(0);
    transform_rows(wide.pixels(), second_norm.affine(), wide.pixels());
    activate(Activation::glu, wide.pixels(), rows, rows);
  });
}

Residual::Residual(const Weights& weights, Index channels, Index layers) {
  for (Index layer = 0; layer < layers; ++layer)
    layers_.emplace_back(weights / "layers" / layer, channels, Index{1} << layer);
}

void Residual::apply(TensorView signal, Workspace& workspace) const {
  for (const Layer& layer : layers_) layer.apply(signal, workspace);
}

}  // namespace unbraid::htdemucs
