#pragma once

#include <vector>

#include "model/kernels/rows.h"
#include "model/kernels/workspace.h"

namespace unbraid {

/// A learnt scale and shift for each channel.
struct ChannelScale {
  std::vector<float> scale;
  std::vector<float> shift;

  Affine affine() const { return {scale.data(), shift.data()}; }
};

/// GroupNorm with one group, as a scale and a shift that the next kernel can apply while it reads `in`.
/// `in` is measured in parallel, a row to a task.
class GroupNorm {
 public:
  GroupNorm(ConstTensorView in, const ChannelScale& learnt, Workspace& workspace);

  Affine affine() const { return {terms_.row(0)[0], terms_.row(0)[1]}; }

 private:
  Tensor terms_;
};

/// LayerNorm without its learnt part: gives each pixel a mean of 0 and a deviation of 1.
void standardise_pixels(ConstTensorView in, TensorView out, Workspace& workspace);

}  // namespace unbraid
