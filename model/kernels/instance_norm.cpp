#include "model/kernels/instance_norm.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/instance_norm.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

/// Rows of `out`: a rough mean for each column of `in`, and the sums of the distances from it and of their
/// squares. In silence a channel is nearly constant, and squares about zero would lose all of its variance.
void measure_columns_simd(ConstMatrixView in, MatrixView out) {
  constexpr Index kSampleStep = 8;
  float* const centres = out[0];
  float* const sums = out[1];
  float* const squares = out[2];
  zero_rows(out);
  const Index samples = ceil_div(in.rows, kSampleStep);
  const float share = 1 / static_cast<float>(samples);
  for_each_vector(samples, in.columns, [=](auto tag, Index sample, Index column) HWY_ATTR {
    const auto value = hn::LoadU(tag, in[sample * kSampleStep] + column);
    hn::StoreU(hn::MulAdd(value, hn::Set(tag, share), hn::LoadU(tag, centres + column)), tag,
               centres + column);
  });
  for_each_vector(in.rows, in.columns, [=](auto tag, Index row, Index column) HWY_ATTR {
    const auto distance = hn::Sub(hn::LoadU(tag, in[row] + column), hn::LoadU(tag, centres + column));
    hn::StoreU(hn::Add(distance, hn::LoadU(tag, sums + column)), tag, sums + column);
    hn::StoreU(hn::MulAdd(distance, distance, hn::LoadU(tag, squares + column)), tag, squares + column);
  });
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(measure_columns_simd);

InstanceNorm::InstanceNorm(ConstTensorView in, const ChannelScale& learnt, Workspace& workspace)
    : terms_(workspace.matrix(2, in.channels)) {
  const Tensor by_row = workspace.tensor(in.height, 3, in.channels);
  workspace.for_each(in.height, [&](Index y, Workspace&) {
    HWY_DYNAMIC_DISPATCH(measure_columns_simd)(in.row(y), by_row.row(y));
  });

  // The rows are summed in order, so the threads cannot change the result.
  const auto width = static_cast<double>(in.width);
  std::vector<double> sums(in.channels);
  std::vector<double> squares(in.channels);
  for (Index y = 0; y < in.height; ++y) {
    const MatrixView row = by_row.row(y);
    for (Index channel = 0; channel < in.channels; ++channel) {
      const double centre = row[0][channel];
      sums[channel] += width * centre + row[1][channel];
      squares[channel] += centre * (width * centre + 2.0 * row[1][channel]) + row[2][channel];
    }
  }
  const double count = width * static_cast<double>(in.height);
  const MatrixView terms = terms_.row(0);
  for (Index channel = 0; channel < in.channels; ++channel) {
    const double mean = sums[channel] / count;
    const double variance = std::max(squares[channel] / count - mean * mean, 0.0);
    const double scale = learnt.scale[channel] / std::sqrt(variance + kNormEpsilon);
    terms[0][channel] = static_cast<float>(scale);
    terms[1][channel] = static_cast<float>(learnt.shift[channel] - mean * scale);
  }
}

}  // namespace unbraid
#endif
