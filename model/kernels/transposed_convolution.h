#pragma once

#include "model/kernels/convolution.h"

namespace unbraid {

/// A transposed convolution: input pixel `i` adds tap `k` to output pixel `i * stride + k`.
/// Outputs that are a stride apart meet the same taps, so each such phase is an ordinary convolution.
class TransposedConvolution {
 public:
  TransposedConvolution(const Filter& filter, Extent stride, Precision precision = Precision::exact);

  Index outputs() const { return phases_.front().outputs(); }

  /// Fills `out` with the result from `crop` on. A negative crop pads with the bias.
  void run(ConstTensorView in, Extent crop, TensorView out, const Epilogue& epilogue,
           Workspace& workspace) const;

 private:
  Extent stride_;
  std::vector<Convolution> phases_;  // [stride.y, stride.x]
};

}  // namespace unbraid
