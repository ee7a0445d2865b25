#pragma once

#include "model/scnet/config.h"
#include "model/weights/weights.h"

namespace unbraid::scnet {

/// What the masked variant adds: a learnt offset for each bin of the input, and two layers that turn the
/// decoder's output into complex masks.
class MaskHead {
 public:
  static bool is_in(const Weights& weights) { return weights.has("pos_embed_f"); }

  MaskHead(const Weights& weights, const Config& config);

  Tensor with_offsets(ConstTensorView spectrum, Workspace& workspace) const;

  /// The stems' spectra: masks from `decoded`, times the mix's `spectrum`.
  Tensor apply(ConstTensorView decoded, ConstTensorView spectrum, Workspace& workspace) const;

 private:
  std::vector<float> offsets_;  // [planes, bins]
  Convolution widen_;
  Convolution narrow_;
};

}  // namespace unbraid::scnet
