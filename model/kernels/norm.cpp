#include "model/kernels/norm.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace unbraid {
namespace {

/// The rows are summed in order, so the threads cannot change the result.
Moments moments_of_tensor(ConstTensorView in, Workspace& workspace) {
  const Tensor by_row = workspace.matrix(in.height, sizeof(Moments) / sizeof(float));
  workspace.for_each(in.height, [&](Index y, Workspace&) {
    const Moments moments = moments_of(in.row(y));
    std::memcpy(by_row.at(0, y), &moments, sizeof moments);
  });
  Moments total;
  for (Index y = 0; y < in.height; ++y) {
    Moments row;
    std::memcpy(static_cast<void*>(&row), by_row.at(0, y), sizeof row);
    total = {total.count + row.count, total.sum + row.sum, total.squares + row.squares};
  }
  return total;
}

}  // namespace

GroupNorm::GroupNorm(ConstTensorView in, const ChannelScale& learnt, Workspace& workspace)
    : terms_(workspace.matrix(2, in.channels)) {
  const Moments moments = moments_of_tensor(in, workspace);
  const double mean = moments.sum / moments.count;
  const double variance = std::max(moments.squares / moments.count - mean * mean, 0.0);
  const double gain = 1 / std::sqrt(variance + kNormEpsilon);
  const MatrixView terms = terms_.row(0);
  for (Index channel = 0; channel < in.channels; ++channel) {
    const double scale = gain * learnt.scale[channel];
    terms[0][channel] = static_cast<float>(scale);
    terms[1][channel] = static_cast<float>(learnt.shift[channel] - mean * scale);
  }
}

void standardise_pixels(ConstTensorView in, TensorView out, Workspace& workspace) {
  constexpr Index kRowsPerTask = 16;
  workspace.for_each(ceil_div(in.height, kRowsPerTask), [&](Index task, Workspace&) {
    for (Index y = task * kRowsPerTask; y < std::min((task + 1) * kRowsPerTask, in.height); ++y)
      standardise_rows(in.row(y), out.row(y));
  });
}

}  // namespace unbraid
