#pragma once

#include "model/weights/weights.h"

namespace unbraid::scnet {

/// A residual bidirectional LSTM along frequency, then another along time.
class DualPathLayer {
 public:
  DualPathLayer(const Weights& weights, Index channels, Index units);

  /// In place.
  void apply(TensorView x, Workspace& workspace) const;

 private:
  struct Path {
    Path(const Weights& weights, Index number, Index channels, Index units);
    void apply(TensorView x, bool along_frequency, Workspace& workspace) const;

    ChannelScale norm;
    Lstm forward;
    Lstm backward;
    Convolution project;
  };

  Path frequency_;
  Path time_;
};

}  // namespace unbraid::scnet
