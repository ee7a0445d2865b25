#include "model/kernels/softmax.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "model/kernels/gemm.h"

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

/// Brings what is known of some columns to a new peak, and counts the weights that a block has added.
HWY_INLINE void advance(const RunningSoftmax& softmax, Index column, Vector peak, Vector added,
                        bool has_sums) {
  const Vector fading = weight_of(hn::Sub(hn::LoadU(Floats(), softmax.peaks + column), peak));
  const Vector total = hn::MulAdd(hn::LoadU(Floats(), softmax.totals + column), fading, added);
  hn::StoreU(peak, Floats(), softmax.peaks + column);
  hn::StoreU(total, Floats(), softmax.totals + column);
  if (has_sums) scale_column(fading, column, softmax.sums);
}

void weigh_simd(const RunningSoftmax& softmax, MatrixView scores, float scale, bool has_sums) {
  const Vector rate = hn::Set(Floats(), scale * std::numbers::log2e_v<float>);
  for (Index column = 0; column < scores.columns; column += kLanes) {
    const Vector old_peak = hn::LoadU(Floats(), softmax.peaks + column);
    const Vector peak = hn::Max(old_peak, hn::Mul(highest_in(scores, column), rate));
    Vector added = hn::Zero(Floats());
    for (Index row = 0; row < scores.rows; ++row) {
      const Vector weight = weight_of(hn::MulSub(hn::LoadU(Floats(), scores[row] + column), rate, peak));
      hn::StoreU(weight, Floats(), scores[row] + column);
      added = hn::Add(added, weight);
    }
    advance(softmax, column, peak, added, has_sums);
  }
}

/// The integer weight of a block's highest score. kMostWeighedRows of them have a length under 2^16.
constexpr float kTopWeight = 5800;

/// kTopWeight * 2^power, rounded, for a power of at most 0. A cubic is within 1e-4, which is half a step.
HWY_INLINE hn::Vec<Integers> integer_weight_of(Vector any_power) {
  const Vector power = hn::Max(any_power, hn::Set(Floats(), -60.0F));
  const Vector magic = hn::Set(Floats(), kRoundingBias);
  const Vector whole = hn::Add(power, magic);
  const Vector fraction = hn::Sub(power, hn::Sub(whole, magic));
  Vector result = hn::MulAdd(hn::Set(Floats(), kTopWeight * 0.0551717F), fraction,
                             hn::Set(Floats(), kTopWeight * 0.2426111F));
  result = hn::MulAdd(result, fraction, hn::Set(Floats(), kTopWeight * 0.6932610F));
  result = hn::MulAdd(result, fraction, hn::Set(Floats(), kTopWeight * 0.9999281F));
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(Integers(), whole));
  const Vector weight = hn::BitCast(Floats(), hn::Add(hn::BitCast(Integers(), result), exponent));
  return hn::BitCast(Integers(), hn::Add(weight, magic));  // in the low 16 bits
}

void weigh_in_integers_simd(const RunningSoftmax& softmax, ConstMatrixView scores, float scale, bool has_sums,
                            std::int16_t* data, float* units) {
  const Vector rate = hn::Set(Floats(), scale * std::numbers::log2e_v<float>);
  const Index pairs = ceil_div(scores.rows, 2);
  for (Index column = 0; column < scores.columns; column += kLanes) {
    const Vector top_score = highest_in(scores, column);
    const Vector highest = hn::Mul(top_score, rate);
    const auto weight_at = [&](Index row) HWY_ATTR {
      return integer_weight_of(hn::Mul(hn::Sub(hn::LoadU(Floats(), scores[row] + column), top_score), rate));
    };
    const auto low_half = hn::Set(Integers(), 0xffff);
    auto* const lines =
        reinterpret_cast<std::int32_t*>(data) + column / kPanel * kPanel * pairs + column % kPanel;
    auto count = hn::Zero(Integers());
    for (Index pair = 0; pair < pairs; ++pair) {
      const auto low = hn::And(weight_at(2 * pair), low_half);
      const auto high =
          2 * pair + 1 < scores.rows ? hn::And(weight_at(2 * pair + 1), low_half) : hn::Zero(Integers());
      hn::StoreU(hn::Or(low, hn::ShiftLeft<16>(high)), Integers(), lines + pair * kPanel);
      count = hn::Add(count, hn::Add(low, high));
    }
    const Vector peak = hn::Max(hn::LoadU(Floats(), softmax.peaks + column), highest);
    const Vector unit = hn::Mul(weight_of(hn::Sub(highest, peak)), hn::Set(Floats(), 1 / kTopWeight));
    hn::StoreU(unit, Floats(), units + column);
    advance(softmax, column, peak, hn::Mul(hn::ConvertTo(Floats(), count), unit), has_sums);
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
HWY_EXPORT(weigh_in_integers_simd);
HWY_EXPORT(finish_simd);

void RunningSoftmax::reset() const {
  std::fill_n(peaks, sums.columns, std::numeric_limits<float>::lowest());
  std::fill_n(totals, sums.columns, 0.0F);
}

void RunningSoftmax::weigh(MatrixView scores, float scale, bool has_sums) const {
  assert(scores.rows > 0 && scores.columns == sums.columns && scale > 0);
  HWY_DYNAMIC_DISPATCH(weigh_simd)(*this, scores, scale, has_sums);
}

void RunningSoftmax::weigh_in_integers(ConstMatrixView scores, float scale, bool has_sums, std::int16_t* data,
                                       float* units) const {
  assert(scores.rows > 0 && scores.rows <= kMostWeighedRows && scores.columns == sums.columns && scale > 0);
  HWY_DYNAMIC_DISPATCH(weigh_in_integers_simd)(*this, scores, scale, has_sums, data, units);
}

void RunningSoftmax::finish() const {
  HWY_DYNAMIC_DISPATCH(finish_simd)(*this);
}

}  // namespace unbraid
#endif
