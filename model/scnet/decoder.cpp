#include "model/scnet/decoder.h"

namespace unbraid::scnet {
namespace {

Filter fusion(const Weights& weights, Index channels) {
  return fold_repeated_input(weights.filter({2 * channels, 2 * channels, 3, 3}));
}

}  // namespace

DecoderLevel::DecoderLevel(const Weights& weights, const Config& config, Index level)
    : level_(plan_levels(config)[level]), fuse_(fusion(weights / "0.conv", config.dims[level + 1])) {
  const Index outputs = config.dims[level] * (level == 0 ? std::ssize(config.stems) : 1);
  for (int band = 0; band < kBands; ++band) {
    const Shape shape{config.dims[level + 1], outputs, config.band_kernels[band], 1};
    const Filter filter = (weights / "1.convtrs" / band).transposed_filter(shape);
    bands_.push_back(weights.transposed_convolution(filter, {config.band_strides[band], 1}));
  }
}

Tensor DecoderLevel::unpack(Tensor in, ConstTensorView next_skip, Workspace& workspace) const {
  in = fuse_.same(in, {Activation::glu}, workspace);
  workspace.end_stage("3x3 convolutions");
  Tensor out = workspace.tensor(level_.rows, in.width, bands_.front().outputs());
  for (int index = 0; index < kBands; ++index) {
    const Band& band = level_.bands[index];
    const ConstTensorView skip =
        next_skip.data != nullptr ? next_skip.row_range(band.first, band.rows) : next_skip;
    bands_[index].run(in.row_range(band.packed_first, band.packed_rows), {band.crop, 0},
                      out.row_range(band.first, band.rows), {.residual = skip}, workspace);
  }
  workspace.end_stage("decoder bands");
  return out;
}

}  // namespace unbraid::scnet
