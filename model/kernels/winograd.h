#pragma once

#include "model/kernels/convolution.h"

namespace unbraid {

/// A 3x3 convolution with a stride and a padding of 1, by Winograd's F(4x4, 3x3) (Lavin and Gray, 2015): a
/// tile of 16 outputs takes 36 products instead of 144. That pays from about 32 channels.
class WinogradConvolution {
 public:
  /// Its transforms magnify rounding errors fivefold, so it takes `int8` to mean `int16`.
  explicit WinogradConvolution(const Filter& filter, Precision precision = Precision::exact);

  /// Before any GLU.
  Index outputs() const { return outputs_; }

  /// A new tensor of the size of `in`.
  Tensor same(ConstTensorView in, const Epilogue& epilogue, Workspace& workspace) const;

  /// Only `count` rows of that, from `first`.
  Tensor rows(ConstTensorView in, Index first, Index count, const Epilogue& epilogue,
              Workspace& workspace) const;

 private:
  struct Job;

  /// The sums for `tiles` tiles side by side, from `corner` on: [4, 4 * tiles, outputs in whole panels].
  Tensor sum_tiles(ConstTensorView in, Extent corner, Index tiles, Workspace& workspace) const;
  /// The same arithmetic for many runs of tiles at once, a step at a time.
  void run_batch(const Job& job, Index first_run, Index runs, Workspace& workspace) const;

  Index outputs_;
  std::vector<PackedMatrix> points_;  // [6, 6]
};

}  // namespace unbraid
