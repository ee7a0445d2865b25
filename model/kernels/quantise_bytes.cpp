#include <algorithm>
#include <bit>
#include <limits>

#include "model/kernels/gemm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/quantise_bytes.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

/// A value `x` becomes `x / unit`, rounded. That is never under `lowest`, nor more than 255 above it.
struct Steps {
  float unit;
  std::int32_t lowest;
};

HWY_INLINE std::int32_t nearest_integer(float value) {
  return std::bit_cast<std::int32_t>(value + kRoundingBias) - std::bit_cast<std::int32_t>(kRoundingBias);
}

HWY_INLINE Steps steps_for(const float* row, Index count) {
  auto lows = hn::Zero(Floats());
  auto highs = hn::Zero(Floats());
  Index index = 0;
  for (; index + 2 * kLanes <= count; index += 2 * kLanes) {
    const auto first = hn::LoadU(Floats(), row + index);
    const auto second = hn::LoadU(Floats(), row + index + kLanes);
    lows = hn::Min(lows, hn::Min(first, second));
    highs = hn::Max(highs, hn::Max(first, second));
  }
  float low = hn::GetLane(hn::MinOfLanes(Floats(), lows));
  float high = hn::GetLane(hn::MaxOfLanes(Floats(), highs));
  for (; index < count; ++index) {
    low = std::min(low, row[index]);
    high = std::max(high, row[index]);
  }
  constexpr float kLeastUnit = 1e-30F;
  const float unit = std::max((high - low) / 253, kLeastUnit);  // each end has a step to round into
  return {unit, nearest_integer(low * (1 / unit)) - 1};
}

/// Writes each value's step, plus `offset`.
template <class Value>
HWY_INLINE void round_row(const float* from, Index count, float unit, std::int32_t offset, Value* to) {
  const hn::Rebind<Value, Integers> narrow;
  const float scale = 1 / unit;
  const auto bias = hn::Set(Integers(), std::bit_cast<std::int32_t>(kRoundingBias) - offset);
  Index index = 0;
  for (; index + kLanes <= count; index += kLanes) {
    const auto biased = hn::MulAdd(hn::LoadU(Floats(), from + index), hn::Set(Floats(), scale),
                                   hn::Set(Floats(), kRoundingBias));
    hn::StoreU(hn::DemoteTo(narrow, hn::Sub(hn::BitCast(Integers(), biased), bias)), narrow, to + index);
  }
  for (; index < count; ++index)
    to[index] = static_cast<Value>(nearest_integer(from[index] * scale) + offset);
}

void quantise_coarsely_simd(ConstMatrixView in, const IntegerRows& out) {
  for (Index row = 0; row < in.rows; ++row) out.units[row] = steps_for(in[row], in.columns).unit;
  for (Index row = 0; row < in.rows; ++row) {
    round_row(in[row], in.columns, out.units[row], 0, out.values[row]);
    std::fill(out.values[row] + in.columns, out.values[row] + out.values.columns, 0);
  }
}

void quantise_bytes_simd(ConstMatrixView in, const ByteRows& out) {
  for (Index row = 0; row < in.rows; ++row) {
    const Steps steps = steps_for(in[row], in.columns);
    out.units[row] = steps.unit;
    out.zeros[row] = std::numeric_limits<LeftByte>::min() - steps.lowest;
  }
  for (Index row = 0; row < in.rows; ++row) {
    auto* const bytes = reinterpret_cast<LeftByte*>(out.values[row]);
    round_row(in[row], in.columns, out.units[row], out.zeros[row], bytes);
    std::fill(bytes + in.columns, bytes + out.values.columns, 0);
  }
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(quantise_coarsely_simd);
HWY_EXPORT(quantise_bytes_simd);

void quantise_coarsely(ConstMatrixView in, const IntegerRows& out) {
  assert(out.values.columns == round_up(in.columns, 2));
  HWY_DYNAMIC_DISPATCH(quantise_coarsely_simd)(in, out);
}

void quantise_bytes(ConstMatrixView in, const ByteRows& out) {
  assert(out.values.columns == round_up(in.columns, 4));
  HWY_DYNAMIC_DISPATCH(quantise_bytes_simd)(in, out);
}

}  // namespace unbraid
#endif
