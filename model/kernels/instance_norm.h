#pragma once

#include "model/kernels/norm.h"

namespace unbraid {

/// InstanceNorm, which measures each channel over all pixels, as a scale and a shift that the next kernel can
/// apply while it reads `in`. `in` is measured in parallel, a row to a task.
class InstanceNorm {
 public:
  InstanceNorm(ConstTensorView in, const ChannelScale& learnt, Workspace& workspace);

  Affine affine() const { return {terms_.row(0)[0], terms_.row(0)[1]}; }

 private:
  Tensor terms_;
};

}  // namespace unbraid
