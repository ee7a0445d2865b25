#include "model/kernels/gemm.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/quantise.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

constexpr float kHeadroom = 1.001F;

HWY_INLINE float sum_of_squares(const float* row, Index count) {
  auto even = hn::Zero(Floats());
  auto odd = hn::Zero(Floats());
  Index index = 0;
  for (; index + 2 * kLanes <= count; index += 2 * kLanes) {
    const auto first = hn::LoadU(Floats(), row + index);
    const auto second = hn::LoadU(Floats(), row + index + kLanes);
    even = hn::MulAdd(first, first, even);
    odd = hn::MulAdd(second, second, odd);
  }
  float sum = hn::GetLane(hn::SumOfLanes(Floats(), hn::Add(even, odd)));
  for (; index < count; ++index) sum += row[index] * row[index];
  return sum;
}

HWY_INLINE float power_of_two(int exponent) {
  return std::bit_cast<float>((exponent + 127) << 23);
}

void quantise_simd(ConstMatrixView in, const IntegerRows& out) {
  const hn::Rebind<std::int16_t, Integers> shorts;
  for (Index row = 0; row < in.rows; ++row) {
    // The squares are in [2^e, 2^(e + 1)), so the length is under 2^(floor(e / 2) + 1). They are first raised
    // a little, so that no value can round up to 2^15.
    const int exponent =
        (std::bit_cast<std::int32_t>(sum_of_squares(in[row], in.columns) * kHeadroom) >> 23 & 0xff) - 127;
    out.units[row] = power_of_two((exponent >> 1) - 14);
  }
  for (Index row = 0; row < in.rows; ++row) {
    const float scale = 1 / out.units[row];
    const float* const from = in[row];
    std::int16_t* const to = out.values[row];
    Index index = 0;
    for (; index + kLanes <= in.columns; index += kLanes) {
      const auto magic = hn::Set(Floats(), kRoundingBias);
      const auto biased = hn::MulAdd(hn::LoadU(Floats(), from + index), hn::Set(Floats(), scale), magic);
      const auto rounded = hn::Sub(hn::BitCast(Integers(), biased), hn::BitCast(Integers(), magic));
      hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, to + index);
    }
    for (; index < in.columns; ++index)
      to[index] = static_cast<std::int16_t>(std::lrint(from[index] * scale));
    if (index < out.values.columns) to[index] = 0;
  }
}

void quantise_columns_simd(ConstMatrixView in, std::int16_t* data, float* units) {
  const Index pairs = ceil_div(in.rows, 2);
  for (Index column = 0; column < in.columns; column += kLanes) {
    const auto load = [&](Index row) HWY_ATTR {
      return row < in.rows ? hn::LoadU(Floats(), in[row] + column) : hn::Zero(Floats());
    };
    auto even = hn::Zero(Floats());
    auto odd = hn::Zero(Floats());
    for (Index row = 0; row < in.rows; row += 2) {
      even = hn::MulAdd(load(row), load(row), even);
      odd = hn::MulAdd(load(row + 1), load(row + 1), odd);
    }
    // The unit is chosen as for a row.
    const auto squares = hn::BitCast(Integers(), hn::Mul(hn::Add(even, odd), hn::Set(Floats(), kHeadroom)));
    const auto exponent = hn::Sub(hn::ShiftRight<23>(squares), hn::Set(Integers(), 127));
    const auto unit_exponent = hn::Add(hn::ShiftRight<1>(exponent), hn::Set(Integers(), 127 - 14));
    const auto unit = hn::BitCast(Floats(), hn::ShiftLeft<23>(unit_exponent));
    hn::StoreU(unit, Floats(), units + column);

    const auto scale = hn::Div(hn::Set(Floats(), 1.0F), unit);
    const auto rounded = [&](Index row) HWY_ATTR {
      return hn::BitCast(Integers(), hn::MulAdd(load(row), scale, hn::Set(Floats(), kRoundingBias)));
    };
    auto* const lines = reinterpret_cast<std::int32_t*>(data) + column / kPanel * kPanel * pairs;
    for (Index pair = 0; pair < pairs; ++pair) {
      const auto low = hn::And(rounded(2 * pair), hn::Set(Integers(), 0xffff));
      const auto high = hn::ShiftLeft<16>(rounded(2 * pair + 1));
      hn::StoreU(hn::Or(low, high), Integers(), lines + pair * kPanel + column % kPanel);
    }
  }
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(quantise_simd);
HWY_EXPORT(quantise_columns_simd);

void quantise(ConstMatrixView in, const IntegerRows& out) {
  assert(out.values.columns == round_up(in.columns, 2));
  HWY_DYNAMIC_DISPATCH(quantise_simd)(in, out);
}

void quantise_columns(ConstMatrixView in, std::int16_t* data, float* units) {
  assert(in.columns % kPanel == 0);
  HWY_DYNAMIC_DISPATCH(quantise_columns_simd)(in, data, units);
}

}  // namespace unbraid
#endif
