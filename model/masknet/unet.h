#pragma once

#include "model/masknet/dual_path.h"
#include "model/masknet/harmonic.h"

namespace unbraid::masknet {

/// A U-Net over the rows, with a harmonic block at its top and dual-path LSTMs at its bottom. More of them
/// may run over the low rows of its middle level. Its shape is read from the tensors.
class UNet {
 public:
  /// On a live timeline, the output is this many frames late: one for each 3x3 layer.
  static constexpr Index kLiveDelay = 4 + Harmonic::kSquareLayers;

  explicit UNet(const Weights& weights);

  /// [frames, kRows, kFeatures] to the logits for `share_column`, [frames, kRows, terms * kStems].
  Tensor logits(ConstTensorView features, Timeline& timeline) const;

  /// The same in two steps, for a whole chunk, whose logits are too large to be worth keeping: all but the
  /// last two layers, and then those for `count` frames from `first`.
  Tensor trunk(ConstTensorView features, Timeline& timeline) const;
  Tensor logits_of(ConstTensorView trunk, Index first, Index count, Workspace& workspace) const;

 private:
  UNet(const Weights& weights, Index fine, Index middle, Index coarse);

  bool has_filters_;
  SquareLayer encode_fine_;
  Harmonic harmonic_;
  Convolution down_to_middle_;
  SquareLayer encode_middle_;
  Convolution down_to_coarse_;
  std::vector<float> position_;  // [coarse rows, channels]
  std::vector<DualPathBlock> blocks_;
  TransposedConvolution up_to_middle_;
  std::vector<DualPathBlock> low_blocks_;
  SquareLayer decode_middle_;
  TransposedConvolution up_to_fine_;
  SquareLayer decode_fine_;
  Convolution to_logits_;
};

}  // namespace unbraid::masknet
