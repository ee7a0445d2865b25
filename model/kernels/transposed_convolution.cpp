#include "model/kernels/transposed_convolution.h"

#include <algorithm>

namespace unbraid {
namespace {

/// The taps of one phase, last first. A phase that has none gets one of zeros.
Filter phase_filter(const Filter& filter, Extent stride, Extent phase) {
  const Extent taps{ceil_div(filter.size.y - phase.y, stride.y), ceil_div(filter.size.x - phase.x, stride.x)};
  Filter part{filter.outputs,
              {std::max<Index>(taps.y, 1), std::max<Index>(taps.x, 1)},
              filter.inputs,
              {},
              filter.bias};
  for (Index output = 0; output < filter.outputs; ++output) {
    for (Index y = phase.y + (taps.y - 1) * stride.y; y >= 0; y -= stride.y) {
      for (Index x = phase.x + (taps.x - 1) * stride.x; x >= 0; x -= stride.x) {
        const auto tap =
            filter.weights.begin() + ((output * filter.size.y + y) * filter.size.x + x) * filter.inputs;
        part.weights.insert(part.weights.end(), tap, tap + filter.inputs);
      }
    }
  }
  part.weights.resize(part.outputs * part.depth());
  return part;
}

/// Along one axis: the outputs of a phase, and the padding that lines its taps up with the input.
struct PhaseAxis {
  Index first;
  Index count;
  Index pad;

  PhaseAxis(Index phase, Index stride, Index taps, Index crop, Index length) {
    const Index first_input = ceil_div(crop - phase, stride);
    first = first_input * stride + phase - crop;
    count = ceil_div(length - first, stride);
    pad = taps - 1 - first_input;
  }
};

}  // namespace

TransposedConvolution::TransposedConvolution(const Filter& filter, Extent stride, Precision precision)
    : stride_(stride) {
  for (Index y = 0; y < stride.y; ++y) {
    for (Index x = 0; x < stride.x; ++x)
      phases_.emplace_back(phase_filter(filter, stride, {y, x}), ConvolutionShape(), precision);
  }
}

void TransposedConvolution::run(ConstTensorView in, Extent crop, TensorView out, const Epilogue& epilogue,
                                Workspace& workspace) const {
  // A task runs every phase over a band of the output, so that the band's input is read from memory once.
  constexpr Index kBandPixels = 2048;
  const Index band = round_up(ceil_div(kBandPixels, out.width), stride_.y);
  workspace.for_each(ceil_div(out.height, band), [&](Index task, Workspace& local) {
    const Index top = task * band;
    for (Index index = 0; index < std::ssize(phases_); ++index) {
      const Convolution& phase = phases_[index];
      const PhaseAxis y(index / stride_.x, stride_.y, phase.size().y, crop.y + top,
                        std::min(band, out.height - top));
      const PhaseAxis x(index % stride_.x, stride_.x, phase.size().x, crop.x, out.width);
      if (y.count <= 0 || x.count <= 0) continue;
      const auto part = [&](auto tensor) {
        return tensor.row_range(top + y.first, y.count, stride_.y).column_range(x.first, x.count, stride_.x);
      };
      const ConstTensorView residual =
          epilogue.residual.data != nullptr ? part(epilogue.residual) : ConstTensorView();
      phase.run(in, {y.pad, x.pad}, part(out), {epilogue.activation, residual}, local);
    }
  });
}

}  // namespace unbraid
