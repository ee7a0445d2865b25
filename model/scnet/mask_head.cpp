#include "model/scnet/mask_head.h"

namespace unbraid::scnet {
namespace {

Index stem_planes(const Config& config) {
  return config.dims.front() * std::ssize(config.stems);
}

}  // namespace

MaskHead::MaskHead(const Weights& weights, const Config& config)
    : offsets_(weights.values("pos_embed_f", {1, config.dims.front(), config.fft_size / 2 + 1, 1})),
      widen_(weights.convolution(
          (weights / "mask_layer.0")
              .filter({weights.rows_of("mask_layer.0.weight"), stem_planes(config), 3, 3}))),
      narrow_(weights.convolution(
          (weights / "mask_layer.2").filter({stem_planes(config), widen_.outputs(), 1, 1}))) {}

Tensor MaskHead::with_offsets(ConstTensorView spectrum, Workspace& workspace) const {
  Tensor out = workspace.tensor(spectrum.height, spectrum.width, spectrum.channels);
  workspace.for_each(out.height, [&](Index bin, Workspace&) {
    for (Index t = 0; t < out.width; ++t) {
      for (Index plane = 0; plane < out.channels; ++plane) {
        out.at(bin, t)[plane] = spectrum.at(bin, t)[plane] + offsets_[plane * out.height + bin];
      }
    }
  });
  return out;
}

Tensor MaskHead::apply(ConstTensorView decoded, ConstTensorView spectrum, Workspace& workspace) const {
  Tensor out = workspace.tensor(decoded.height, decoded.width, decoded.channels);
  // A row at a time: the wide layer of a whole chunk would take 250 MB.
  workspace.for_each(out.height, [&](Index bin, Workspace& local) {
    const Tensor wide = local.tensor(1, out.width, widen_.outputs());
    widen_.run(decoded, {1 - bin, 1}, wide, {Activation::gelu}, local);
    narrow_.run(wide, {}, out.row_range(bin, 1), {Activation::tanh}, local);
    for (Index t = 0; t < out.width; ++t) {
      for (Index stem_plane = 0; stem_plane < out.channels; stem_plane += spectrum.channels) {
        for (Index plane = 0; plane < spectrum.channels; plane += 2) {
          const float* const mix = spectrum.at(bin, t) + plane;
          float* const mask = out.at(bin, t) + stem_plane + plane;
          const float real = mask[0] * mix[0] - mask[1] * mix[1];
          mask[1] = mask[0] * mix[1] + mask[1] * mix[0];
          mask[0] = real;
        }
      }
    }
  });
  workspace.end_stage("mask head");
  return out;
}

}  // namespace unbraid::scnet
