#pragma once

#include <optional>

#include "model/masknet/timeline.h"
#include "model/weights/weights.h"

namespace unbraid::masknet {

/// Residual LSTMs across the rows of each frame, then along time. A live timeline leaves out the one that
/// runs backwards in time, which the network is trained to do without.
class DualPathBlock {
 public:
  DualPathBlock(const Weights& weights, Index channels);

  /// In place.
  void apply(TensorView x, Timeline& timeline) const;

 private:
  struct Sweep {
    Sweep(const Weights& weights, Index channels, Index directions);

    ChannelScale norm;
    Lstm lstm;
    Convolution project;
  };

  Sweep across_;
  Lstm across_back_;
  Sweep onward_;
  std::optional<Sweep> backward_;
};

}  // namespace unbraid::masknet
