#include "model/scnet/encoder.h"

namespace unbraid::scnet {

EncoderLevel::RowLayer::RowLayer(const Weights& weights, Index channels, Index inner, Index kernel)
    : outer_norm((weights / 0).channel_scale(channels)),
      gate(weights.convolution((weights / 1).filter({2 * inner, channels, kernel}))),
      depthwise((weights / 3).filter({inner, 1, kernel}), {.groups = inner}),
      inner_norm((weights / 4).channel_scale(inner)),
      widen(weights.convolution((weights / 6).filter({channels, inner, 1}))) {}

void EncoderLevel::RowLayer::apply(TensorView row, Workspace& workspace) const {
  const Tensor normalised = workspace.tensor(1, row.width, row.channels);
  transform_rows(row.row(0), GroupNorm(row, outer_norm, workspace).affine(), normalised.pixels());
  const Tensor inner = depthwise.same(gate.same(normalised, {Activation::glu}, workspace), {}, workspace);
  transform_rows(inner.pixels(), GroupNorm(inner, inner_norm, workspace).affine(), inner.pixels());
  activate(Activation::silu, inner.pixels(), {}, inner.pixels());
  widen.run(inner, {}, row, {.residual = row}, workspace);
}

EncoderLevel::EncoderLevel(const Weights& weights, const Config& config, Index level)
    : level_(plan_levels(config)[level]),
      merge_((weights / "globalconv").filter({config.dims[level + 1], config.dims[level + 1], 3, 3})) {
  const Index channels = config.dims[level + 1];
  for (int band = 0; band < kBands; ++band) {
    const Filter filter = (weights / "SDlayer.convs" / band)
                              .filter({channels, config.dims[level], config.band_kernels[band], 1});
    bands_.push_back({weights.convolution(filter, {.stride = {config.band_strides[band], 1}}), {}});
    for (Index layer = 0; layer < config.band_depths[band]; ++layer) {
      bands_.back().rows.emplace_back(weights / "conv_modules" / band / "layers" / layer, channels,
                                      channels / config.compress, config.conv_kernel);
    }
  }
}

Tensor EncoderLevel::pack(ConstTensorView in, Workspace& workspace) const {
  Tensor packed = workspace.tensor(level_.packed_rows, in.width, merge_.outputs());
  // Rows are independent, so one task takes a row through all of its layers while it is in the cache.
  workspace.for_each(packed.height, [&](Index y, Workspace& local) {
    int index = 0;
    while (y >= level_.bands[index].packed_first + level_.bands[index].packed_rows) ++index;
    const Band& band = level_.bands[index];
    const BandLayers& layers = bands_[index];
    const TensorView row = packed.row_range(y, 1);
    const Index pad = band.pad - (y - band.packed_first) * layers.pack.stride().y;
    layers.pack.run(in.row_range(band.first, band.rows), {pad, 0}, row, {}, local);
    for (const RowLayer& layer : layers.rows) layer.apply(row, local);
    activate(Activation::gelu, row.row(0), {}, row.row(0));
  });
  return packed;
}

}  // namespace unbraid::scnet
