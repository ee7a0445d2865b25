#include "model/kernels/softmax.h"

#include <algorithm>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/softmax.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;

/// 2^power for a power of at most 0. It stops at 2^-60, whose square is still a normal number.
HWY_INLINE Vector weight_of(Vector power) {
  return two_to_the(Floats(), hn::Max(power, hn::Set(Floats(), -60.0F)));
}

HWY_INLINE void scale_column(Vector factor, Index column, MatrixView sums) {
  for (Index row = 0; row < sums.rows; ++row)
    hn::StoreU(hn::Mul(hn::LoadU(Floats(), sums[row] + column), factor), Floats(), sums[row] + column);
}

/// Four rows at a time, since a comparison takes four cycles.
HWY_INLINE Vector highest_in(ConstMatrixView scores, Index column) {
  const auto load = [&](Index row) HWY_ATTR { return hn::LoadU(Floats(), scores[row] + column); };
  Vector highest = load(0);
  Index row = 0;
  for (; row + 4 <= scores.rows; row += 4) {
    const Vector of_four = hn::Max(hn::Max(load(row), load(row + 1)), hn::Max(load(row + 2), load(row + 3)));
    highest = hn::Max(highest, of_four);
  }
  for (; row < scores.rows; ++row) highest = hn::Max(highest, load(row));
  return highest;
}

void weigh_simd(const RunningSoftmax& softmax, MatrixView scores, float scale, bool has_sums) {
  const Vector rate = hn::Set(Floats(), scale * std::numbers::log2e_v<float>);
  for (Index column = 0; column < scores.columns; column += kLanes) {
    const Vector old_peak = hn::LoadU(Floats(), softmax.peaks + column);
    const Vector peak = hn::Max(old_peak, hn::Mul(highest_in(scores, column), rate));
    hn::StoreU(peak, Floats(), softmax.peaks + column);
    Vector added = hn::Zero(Floats());
    for (Index row = 0; row < scores.rows; ++row) {
      const Vector weight = weight_of(hn::MulSub(hn::LoadU(Floats(), scores[row] + column), rate, peak));
      hn::StoreU(weight, Floats(), scores[row] + column);
      added = hn::Add(added, weight);
    }
    const Vector fading = weight_of(hn::Sub(old_peak, peak));
    const Vector total = hn::MulAdd(hn::LoadU(Floats(), softmax.totals + column), fading, added);
    hn::StoreU(total, Floats(), softmax.totals + column);
    if (has_sums) scale_column(fading, column, softmax.sums);
  }
}

void finish_simd(const RunningSoftmax& softmax) {
  for (Index column = 0; column < softmax.sums.columns; column += kLanes) {
    const Vector total = hn::LoadU(Floats(), softmax.totals + column);
    scale_column(hn::Div(hn::Set(Floats(), 1.0F), total), column, softmax.sums);
  }
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(weigh_simd);
HWY_EXPORT(finish_simd);

void RunningSoftmax::reset() const {
  std::fill_n(peaks, sums.columns, std::numeric_limits<float>::lowest());
  std::fill_n(totals, sums.columns, 0.0F);
}

void RunningSoftmax::weigh(MatrixView scores, float scale, bool has_sums) const {
  assert(scores.rows > 0 && scores.columns == sums.columns && scale > 0);
  HWY_DYNAMIC_DISPATCH(weigh_simd)(*this, scores, scale, has_sums);
}

void RunningSoftmax::finish() const {
  HWY_DYNAMIC_DISPATCH(finish_simd)(*this);
}

}  // namespace unbraid
#endif
