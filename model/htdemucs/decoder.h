#pragma once

#include <variant>

#include "model/htdemucs/encoder.h"
#include "model/kernels/winograd.h"

namespace unbraid::htdemucs {

/// One level of one branch on the way up.
class DecoderLevel {
 public:
  /// `network` is the whole state dict. Level 0 gives the planes of the stems numbered in `stems`.
  DecoderLevel(const Weights& network, const Config& config, Branch branch, Index level,
               std::span<const Index> stems);

  Index outputs() const { return lengthen_.outputs() / kStride; }

  /// The first half of the level, which keeps the shape.
  Tensor refine(ConstTensorView in, Workspace& workspace) const;

  /// The second half. Level 0 fills `out`; any other adds to it, since `out` holds the encoder's output.
  void lengthen(ConstTensorView in, TensorView out, Workspace& workspace) const;

 private:
  using Rewrite = std::variant<WinogradConvolution, Convolution>;  // 3x3 in the spectrum, 3 in the waveform

  static Rewrite rewrite_for(const Weights& weights, Branch branch, Index channels);
  Tensor rewrite(ConstTensorView in, Workspace& workspace) const;
  void store(ConstMatrixView sums, MatrixView out) const;

  Branch branch_;
  bool last_;
  Rewrite rewrite_;
  Residual residual_;
  Convolution lengthen_;  // from two neighbours to the kStride outputs that lie between their centres
};

}  // namespace unbraid::htdemucs
