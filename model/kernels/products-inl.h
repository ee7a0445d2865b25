// Included once for each SIMD target, so this guard toggles as Highway's own do.
#if defined(UNBRAID_KERNELS_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNBRAID_KERNELS_PRODUCTS_INL_H
#undef UNBRAID_KERNELS_PRODUCTS_INL_H
#else
#define UNBRAID_KERNELS_PRODUCTS_INL_H
#endif

#include <cstring>

#include "model/kernels/gemm.h"
#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {

// The three kinds of arithmetic, in the one form that gemm.cpp's tiles use.

using FloatVector = hn::Vec<Floats>;
using IntegerVector = hn::Vec<Integers>;
constexpr bool kAvx512 = kLanes == 16;
constexpr bool kHas32Registers = kAvx512 || (HWY_ARCH_ARM_A64 && HWY_TARGET == HWY_NEON);

/// Has the compiler finish `sum` here. g++ would otherwise make all of a tile's products before it adds any,
/// and run out of registers.
HWY_INLINE void settle([[maybe_unused]] IntegerVector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  asm volatile("" : "+v"(sum.raw));
#endif
}

/// The float product, with packed weights or with a plain matrix. Each fixes one of the two strides, without
/// which a wide tile runs out of registers for its addresses.
template <bool kIsPacked>
struct FloatProduct {
  using Weights = FloatVector;
  using Sum = FloatVector;

  /// Six rows of this many vectors, with their weights and one input, fill 32 registers or 16.
  static constexpr int kVectors = kHas32Registers ? 4 : 2;
  static constexpr bool kPacked = kIsPacked;

  ConstMatrixView left;
  FloatPanels right;

  Index steps() const { return left.columns; }
  Index step_stride() const { return kPacked ? kPanel : right.depth_stride; }
  Index panel_stride() const { return kPacked ? right.panel_stride : kPanel; }
  const float* column(Index index) const {
    return right.data + index / kPanel * panel_stride() + index % kPanel;
  }

  static HWY_INLINE Sum zero() { return hn::Zero(Floats()); }
  static HWY_INLINE Weights load(const float* weights) { return hn::LoadU(Floats(), weights); }
  static HWY_INLINE Weights broadcast(const float* row, Index step) { return hn::Set(Floats(), row[step]); }
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
    sum = hn::MulAdd(input, weights, sum);
  }

  static HWY_INLINE FloatVector finish(Sum sum, Index /*row*/, Index /*index*/, FloatVector bias) {
    return hn::Add(sum, bias);
  }
};

/// The integer product. A step covers two of depth. Without VNNI its multiply and its add are separate
/// instructions, and the product between them takes the last register.
struct IntegerProduct {
  using Weights = IntegerVector;  // a pair of 16-bit values in each lane
  struct Sum {
    IntegerVector first, second;  // x86 uses only the first
  };

  static constexpr int kVectors = kAvx512 ? 4 : 2;
  static constexpr bool kPacked = true;

  BasicMatrixView<const std::int16_t> left;
  const float* left_units;
  IntegerPanels right;

  Index steps() const { return left.columns / 2; }
  static Index step_stride() { return 2 * kPanel; }
  Index panel_stride() const { return kPanel * left.columns; }
  const std::int16_t* column(Index index) const {
    return right.data + index / kPanel * panel_stride() + index % kPanel * 2;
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
#elif HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2  // as one statement, or g++ copies or spills sums
    Weights product;
    asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
        : "+v"(sum.first.raw), "=&v"(product.raw)
        : "v"(input.raw), "v"(weights.raw));
#else
    sum.first = hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(Halves(), input),
                                              hn::BitCast(Halves(), weights), sum.first, sum.second);
#endif
    settle(sum.first);
  }
#endif

  HWY_INLINE FloatVector finish(Sum sum, Index row, Index index, FloatVector bias) const {
    const auto total = hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(sum.first, sum.second));
    const auto unit = hn::Mul(hn::Set(Floats(), left_units[row]), hn::LoadU(Floats(), right.units + index));
    return hn::MulAdd(total, unit, bias);
  }
};

/// The product of bytes. A step covers four of depth.
struct ByteProduct {
  using Weights = IntegerVector;  // four bytes in each lane
  using Sum = IntegerVector;

  static constexpr int kVectors = 4;
  static constexpr bool kPacked = true;

  BasicMatrixView<const std::uint8_t> left;
  const float* left_units;
  const std::int32_t* left_zeros;
  BytePanels right;

  Index steps() const { return left.columns / 4; }
  static Index step_stride() { return 4 * kPanel; }
  Index panel_stride() const { return kPanel * left.columns; }
  const std::int8_t* column(Index index) const {
    return right.data + index / kPanel * panel_stride() + index % kPanel * 4;
  }

  static HWY_INLINE Sum zero() { return hn::Zero(Integers()); }
  static HWY_INLINE Weights load(const std::int8_t* weights) {
    return hn::LoadU(Integers(), reinterpret_cast<const std::int32_t*>(weights));
  }
  static HWY_INLINE Weights broadcast(const std::uint8_t* row, Index step) {
    std::int32_t four = 0;
    std::memcpy(&four, row + 4 * step, sizeof four);
    return hn::Set(Integers(), four);
  }

#if HWY_TARGET == HWY_AVX3_DL
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw), "v"(weights.raw));
    settle(sum);
  }
#elif HWY_TARGET == HWY_NEON && defined(__ARM_FEATURE_DOTPROD)
  static HWY_INLINE void accumulate(Weights input, Weights weights, Sum& sum) {
    asm("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum.raw) : "w"(input.raw), "w"(weights.raw));
  }
#endif

  HWY_INLINE FloatVector finish(Sum sum, Index row, Index index, FloatVector bias) const {
    const auto totals = hn::LoadU(Integers(), right.totals + index);
    const auto of_zeros = hn::Mul(hn::Set(Integers(), left_zeros[row]), totals);
    const auto unit = hn::Mul(hn::Set(Floats(), left_units[row]), hn::LoadU(Floats(), right.units + index));
    return hn::MulAdd(hn::ConvertTo(Floats(), hn::Sub(sum, of_zeros)), unit, bias);
  }
};

}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
