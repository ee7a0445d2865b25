#pragma once

#include "model/kernels/winograd.h"
#include "model/scnet/bands.h"
#include "model/weights/weights.h"

namespace unbraid::scnet {

/// One level of the encoder. Tensors are [frequency, time, channels], here and in the rest of the network.
class EncoderLevel {
 public:
  EncoderLevel(const Weights& weights, const Config& config, Index level);

  /// Packs each band into fewer rows of more channels. The result is also the decoder's skip connection.
  Tensor pack(ConstTensorView in, Workspace& workspace) const;
  /// Mixes neighbouring rows and frames of the packed bands.
  Tensor merge(ConstTensorView packed, Workspace& workspace) const {
    return merge_.same(packed, {}, workspace);
  }

 private:
  /// A residual layer along time, on one row.
  struct RowLayer {
    RowLayer(const Weights& weights, Index channels, Index inner, Index kernel);
    void apply(TensorView row, Workspace& workspace) const;

    ChannelScale outer_norm;
    Convolution gate;
    Convolution depthwise;
    ChannelScale inner_norm;
    Convolution widen;
  };

  struct BandLayers {
    Convolution pack;
    std::vector<RowLayer> rows;
  };

  Level level_;
  std::vector<BandLayers> bands_;
  WinogradConvolution merge_;
};

}  // namespace unbraid::scnet
