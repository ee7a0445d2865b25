#include "model/kernels/gemm.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/gemm.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kPanel>;
using Integers = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntegerVector = hn::Vec<Integers>;
constexpr Index kLanes = hn::MaxLanes(Floats());

/// A tile of 6 rows by 2 vectors keeps 12 sums, 2 weights and 1 input in AVX2's 16 registers, and needs 8
/// loads for 12 multiply-adds.
constexpr int kTileRows = 6;

/// Has the compiler finish `sum` here. g++ would otherwise make all of a tile's products before it adds any,
/// and run out of registers.
HWY_INLINE void settle([[maybe_unused]] IntegerVector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  asm volatile("" : "+v"(sum.raw));
#endif
}

/// The float product.
struct FloatProduct {
  using Weights = FloatVector;
  using Sum = FloatVector;

  ConstMatrixView left;
  FloatPanels right;

  Index steps() const { return left.columns; }
  Index step_stride() const { return right.depth_stride; }
  const float* column(Index index) const {
    return right.data + index / kPanel * right.panel_stride + index % kPanel;
  }

  static HWY_INLINE Sum zero() { return hn::Zero(Floats()); }
  static HWY_INLINE Weights load(const float* weights) { return hn::LoadU(Floats(), weights); }
  static HWY_INLINE Weights broadcast(const float* row, Index step) { return hn::Set(Floats(), row[step]); }
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
    sum = hn::MulAdd(input, weights, sum);
  }

  HWY_INLINE FloatVector finish(Sum sum, Index /*row*/, Index index) const {
    return right.bias == nullptr ? sum : hn::Add(sum, hn::LoadU(Floats(), right.bias + index));
  }
};

/// The integer product. A step covers two of depth. Without VNNI its multiply and its add are separate
/// instructions, and the product between them takes the last register.
struct IntegerProduct {
  using Weights = IntegerVector;  // a pair of 16-bit values in each lane
  struct Sum {
    IntegerVector first, second;  // x86 uses only the first
  };

  BasicMatrixView<const std::int16_t> left;
  const float* left_units;
  IntegerPanels right;

  Index steps() const { return left.columns / 2; }
  static Index step_stride() { return 2 * kPanel; }
  const std::int16_t* column(Index index) const {
    return right.data + index / kPanel * kPanel * left.columns + index % kPanel * 2;
  }

  static HWY_INLINE Sum zero() { return {hn::Zero(Integers()), hn::Zero(Integers())}; }
  static HWY_INLINE Weights broadcast(const std::int16_t* row, Index step) {
    std::int32_t pair = 0;
    std::memcpy(&pair, row + 2 * step, sizeof pair);
    return hn::Set(Integers(), pair);
  }

#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE Weights load(const std::int16_t* weights) { return broadcast(weights, 0); }
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
    sum.first.raw += static_cast<std::int16_t>(input.raw) * static_cast<std::int16_t>(weights.raw) +
                     (input.raw >> 16) * (weights.raw >> 16);
  }
#else
  using Halves = hn::Repartition<std::int16_t, Integers>;
  static HWY_INLINE Weights load(const std::int16_t* weights) {
    return hn::BitCast(Integers(), hn::LoadU(Halves(), weights));
  }
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
#if HWY_TARGET == HWY_AVX3_DL  // Highway 1.0 checks for VNNI, but neither uses it nor enables its intrinsics
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.first.raw) : "v"(input.raw), "v"(weights.raw));
#else
    sum.first = hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(Halves(), input),
                                              hn::BitCast(Halves(), weights), sum.first, sum.second);
#endif
    settle(sum.first);
  }
#endif

  HWY_INLINE FloatVector finish(Sum sum, Index row, Index index) const {
    const auto total = hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sum.first, sum.second));
    const auto unit = hn::Mul(hn::Set(Floats(), left_units[row]), hn::LoadU(Floats(), right.units + index));
    return hn::MulAdd(total, unit, hn::LoadU(Floats(), right.bias + index));
  }
};

/// The sums of a tile, one or two vectors wide. It is a chain of members because g++ 12 keeps an array of
/// vectors in memory, at half the speed.
template <class Product, int kRows, bool kWide>
struct Tile {
  using Weights = typename Product::Weights;

  Tile<Product, kRows - 1, kWide> above;
  typename Product::Sum low;
  typename Product::Sum high;

  // Written out, since g++ would not compile an implicit one for this file's target.
  HWY_INLINE Tile() : low(Product::zero()), high(Product::zero()) {}

  template <class Value>
  HWY_INLINE void accumulate(const Value* rows, Index stride, Index step, Weights low_weights,
                             Weights high_weights) {
    if constexpr (kRows > 1) above.accumulate(rows, stride, step, low_weights, high_weights);
    const Weights input = Product::broadcast(rows + (kRows - 1) * stride, step);
    Product::accumulate(input, low_weights, low);
    if constexpr (kWide) Product::accumulate(input, high_weights, high);
  }

  HWY_INLINE void store(const Product& product, Index top, Index column, MatrixView out) const {
    if constexpr (kRows > 1) above.store(product, top, column, out);
    const Index row = top + kRows - 1;
    hn::StoreU(product.finish(low, row, column), Floats(), out[row] + column);
    if constexpr (kWide)
      hn::StoreU(product.finish(high, row, column + kLanes), Floats(), out[row] + column + kLanes);
  }
};

template <class Product, bool kWide>
struct Tile<Product, 0, kWide> {};

template <int kRows, bool kWide, class Product>
HWY_INLINE void multiply_tile(const Product& product, Index top, Index column, MatrixView out) {
  Tile<Product, kRows, kWide> tile;
  const auto* const rows = product.left[top];
  const auto* weights = product.column(column);
  const Index to_high = !kWide            ? 0
                        : kLanes < kPanel ? product.column(kLanes) - product.column(0)
                                          : product.column(column + kLanes) - weights;
  const Index steps = product.steps();
#pragma GCC unroll 4
  for (Index step = 0; step < steps; ++step, weights += product.step_stride()) {
    tile.accumulate(rows, product.left.stride, step, Product::load(weights),
                    Product::load(weights + to_high));
  }
  tile.store(product, top, column, out);
}

/// Columns [first, last) of `rows` rows, which is at most kRows.
template <int kRows, class Product>
HWY_NOINLINE void multiply_strip(const Product product, Index top, Index rows, Index first, Index last,
                                 MatrixView out) {
  if constexpr (kRows > 1) {
    if (rows < kRows) return multiply_strip<kRows - 1>(product, top, rows, first, last, out);
  }
  Index column = first;
  for (; column + 2 * kLanes <= last; column += 2 * kLanes)
    multiply_tile<kRows, true>(product, top, column, out);
  if constexpr (2 * kLanes > kPanel) {
    if (column < last) multiply_tile<kRows, false>(product, top, column, out);
  }
}

/// A strip of rows stays in the first-level cache while a group of panels streams past from the second.
template <class Product>
void multiply(const Product& product, MatrixView out) {
  constexpr Index kGroupBytes = 128 << 10;
  const Index group = 2 * kPanel * std::max<Index>(1, kGroupBytes / (2 * kPanel * 4 * product.steps()));
  // Strips of nearly equal height: a last one of 1 to 3 rows would wait on its own sums.
  const Index strips = ceil_div(out.rows, kTileRows);
  for (Index first = 0; first < out.columns; first += group) {
    for (Index strip = 0, top = 0; strip < strips; ++strip) {
      const Index rows = out.rows / strips + (strip < out.rows % strips ? 1 : 0);
      multiply_strip<kTileRows>(product, top, rows, first, std::min(first + group, out.columns), out);
      top += rows;
    }
  }
}

void multiply_floats_simd(ConstMatrixView left, const FloatPanels& right, MatrixView out) {
  multiply(FloatProduct{left, right}, out);
}

void multiply_integers_simd(const IntegerRows& left, const IntegerPanels& right, MatrixView out) {
  multiply(IntegerProduct{left.values, left.units, right}, out);
}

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
        (std::bit_cast<std::int32_t>(sum_of_squares(in[row], in.columns) * 1.001F) >> 23 & 0xff) - 127;
    out.units[row] = power_of_two((exponent >> 1) - 14);
  }
  for (Index row = 0; row < in.rows; ++row) {
    const float scale = 1 / out.units[row];
    const float* const from = in[row];
    std::int16_t* const to = out.values[row];
    Index index = 0;
    for (; index + kLanes <= in.columns; index += kLanes) {
      // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
      const auto magic = hn::Set(Floats(), 12582912.0F);
      const auto biased = hn::MulAdd(hn::LoadU(Floats(), from + index), hn::Set(Floats(), scale), magic);
      const auto rounded = hn::Sub(hn::BitCast(Integers(), biased), hn::BitCast(Integers(), magic));
      hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, to + index);
    }
    for (; index < in.columns; ++index)
      to[index] = static_cast<std::int16_t>(std::lrint(from[index] * scale));
    if (index < out.values.columns) to[index] = 0;
  }
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(multiply_floats_simd);
HWY_EXPORT(multiply_integers_simd);
HWY_EXPORT(quantise_simd);

void multiply_floats(ConstMatrixView left, const FloatPanels& right, MatrixView out) {
  assert(left.rows == out.rows && out.columns % kPanel == 0);
  HWY_DYNAMIC_DISPATCH(multiply_floats_simd)(left, right, out);
}

void multiply_integers(const IntegerRows& left, const IntegerPanels& right, MatrixView out) {
  assert(left.values.rows == out.rows && out.columns % kPanel == 0);
  HWY_DYNAMIC_DISPATCH(multiply_integers_simd)(left, right, out);
}

void quantise(ConstMatrixView in, const IntegerRows& out) {
  assert(out.values.columns == round_up(in.columns, 2));
  HWY_DYNAMIC_DISPATCH(quantise_simd)(in, out);
}

}  // namespace unbraid
#endif
