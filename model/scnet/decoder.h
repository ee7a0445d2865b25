#pragma once

#include "model/kernels/winograd.h"
#include "model/scnet/bands.h"
#include "model/weights/weights.h"

namespace unbraid::scnet {

/// Undoes one level of the encoder.
class DecoderLevel {
 public:
  DecoderLevel(const Weights& weights, const Config& config, Index level);

  /// `in` already holds this level's skip connection. The next level's, if any, is added to the result.
  Tensor unpack(Tensor in, ConstTensorView next_skip, Workspace& workspace) const;

 private:
  Level level_;
  WinogradConvolution fuse_;
  std::vector<TransposedConvolution> bands_;
};

}  // namespace unbraid::scnet
