#pragma once

#include "model/htdemucs/residual.h"
#include "model/htdemucs/signals.h"

namespace unbraid::htdemucs {

/// The channels that a branch has for the mix, and for each stem: the two sides, complex in the spectrum.
constexpr Index planes_of(Branch branch) {
  return branch == Branch::spectrum ? 4 : 2;
}

/// One level of one branch on the way down.
class EncoderLevel {
 public:
  /// `network` is the whole state dict.
  EncoderLevel(const Weights& network, const Config& config, Branch branch, Index level);

  Tensor apply(ConstTensorView in, Workspace& workspace) const;

 private:
  EncoderLevel(const Weights& weights, const Config& config, Branch branch, Index inputs, Index channels);

  Branch branch_;
  Convolution shorten_;
  Residual residual_;
  Convolution rewrite_;
  std::vector<float> embedding_;  // [frequencies, channels], in the spectrum's first level only
};

}  // namespace unbraid::htdemucs
