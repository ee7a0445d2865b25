#pragma once

#include "model/masknet/dual_path.h"
#include "model/masknet/harmonic.h"

namespace unbraid::masknet {

/// A U-Net over the rows, with a harmonic block at its top and dual-path LSTMs at its bottom. Its widths and
/// its number of blocks are read from the tensors.
class UNet {
 public:
  /// On a live timeline, the output is this many frames late: one for each 3x3 layer.
  static constexpr Index kLiveDelay = 4 + Harmonic::kSquareLayers;

  explicit UNet(const Weights& weights);

  /// [frames, kRows, kFeatures] to the masks' logits, [frames, kRows, kStems].
  Tensor logits(ConstTensorView features, Timeline& timeline) const;

 private:
  UNet(const Weights& weights, Index fine, Index middle, Index coarse);

  Convolution encode_fine_;
  Harmonic harmonic_;
  Convolution down_to_middle_;
  Convolution encode_middle_;
  Convolution down_to_coarse_;
  std::vector<float> position_;  // [coarse rows, channels]
  std::vector<DualPathBlock> blocks_;
  TransposedConvolution up_to_middle_;
  Convolution decode_middle_;
  TransposedConvolution up_to_fine_;
  Convolution decode_fine_;
  Convolution to_logits_;
};

}  // namespace unbraid::masknet
