#pragma once

#include "model/kernels/linear.h"
#include "model/weights/weights.h"

namespace unbraid::htdemucs {

/// Demucs's DConv: residual layers along time, each of which narrows the channels and widens them again.
class Residual {
 public:
  /// With no layers it reads no weights, and does nothing.
  Residual(const Weights& weights, Index channels, Index layers);

  /// `signal` is [1, time, channels]. The norms measure all of it.
  void apply(TensorView signal, Workspace& workspace) const;

 private:
  struct Layer {
    Layer(const Weights& weights, Index channels, Index dilation_steps);

    void narrow(ConstMatrixView signal, Index first, MatrixView out, Workspace& workspace) const;
    void apply(TensorView signal, Workspace& workspace) const;

    Index inner;
    Index dilation;
    std::vector<Linear>
        taps;  // of the narrowing convolution, whose outputs are filled out to panels with zeros
    ChannelScale inner_norm;  // likewise
    Linear widen;
    ChannelScale outer_norm;  // with the layer's scale in the half that the GLU lets through
  };

  std::vector<Layer> layers_;
};

}  // namespace unbraid::htdemucs
