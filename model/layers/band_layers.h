#pragma once

#include "model/kernels/linear.h"
#include "model/weights/weights.h"

// The two ends of a band-split network (Luo and Yu, arXiv 2209.15174). Each band has weights of its own.

namespace unbraid {

/// Some neighbouring columns of a row.
struct ColumnRun {
  Index first = 0;
  Index count = 0;
};

/// Turns each band of each column of a spectrum into a token.
class BandSplit {
 public:
  /// `bands` are where the bands lie in a column's values. They may overlap.
  BandSplit(const Weights& weights, std::vector<ColumnRun> bands);

  Index bands() const { return std::ssize(bands_); }
  Index channels() const { return layers_.front().outputs(); }

  /// [columns, values] to [columns, bands, channels].
  Tensor apply(ConstMatrixView spectrum, Workspace& workspace) const;

 private:
  std::vector<ColumnRun> bands_;
  std::vector<Linear> layers_;
};

/// Turns each token into one stem's mask for its band, through linear layers with tanh between them and a GLU
/// at the end. Their number and widths come from the tensors.
class BandMasks {
 public:
  BandMasks(const Weights& weights, std::span<const ColumnRun> bands, Index channels);

  /// [columns, bands, channels] to [1, columns, values], with the bands' masks one after another.
  Tensor apply(ConstTensorView tokens, Workspace& workspace) const;

 private:
  std::vector<ColumnRun> masks_;
  std::vector<std::vector<Linear>> layers_;  // by band
};

}  // namespace unbraid
