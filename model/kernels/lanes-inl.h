// Included once for each SIMD target, so this guard toggles as Highway's own do.
#if defined(UNBRAID_KERNELS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNBRAID_KERNELS_LANES_INL_H
#undef UNBRAID_KERNELS_LANES_INL_H
#else
#define UNBRAID_KERNELS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "dsp/base/index.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vectors, up to a cache line.
using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
constexpr Index kLanes = hn::MaxLanes(Floats());

/// Whether one instruction multiplies and sums fours of bytes, and the bytes that it takes on its left.
#if HWY_TARGET == HWY_AVX3_DL
constexpr bool kByteDots = true;
using LeftByte = std::uint8_t;
#elif HWY_TARGET == HWY_NEON && defined(__ARM_FEATURE_DOTPROD)
constexpr bool kByteDots = true;
using LeftByte = std::int8_t;
#else
constexpr bool kByteDots = false;
using LeftByte = std::uint8_t;
#endif

/// 1.5 * 2^23. Adding it to a small float leaves the nearest integer in the low bits.
constexpr float kRoundingBias = 12582912.0F;

/// 2^power, to 2e-7, for a power within ±125.
template <class Tag, class Vector>
HWY_INLINE Vector two_to_the(Tag tag, Vector power) {
  const hn::RebindToSigned<Tag> integers;
  const auto magic = hn::Set(tag, kRoundingBias);
  const auto whole = hn::Add(power, magic);
  const auto fraction = hn::Sub(power, hn::Sub(whole, magic));
  // The minimax polynomial for 2^fraction on [-1/2, 1/2].
  auto result = hn::MulAdd(hn::Set(tag, 0.00132647272F), fraction, hn::Set(tag, 0.00967151281F));
  result = hn::MulAdd(result, fraction, hn::Set(tag, 0.0555073374F));
  result = hn::MulAdd(result, fraction, hn::Set(tag, 0.240222421F));
  result = hn::MulAdd(result, fraction, hn::Set(tag, 0.693146978F));
  result = hn::MulAdd(result, fraction, hn::Set(tag, 1.0F));
  return hn::BitCast(tag,
                     hn::Add(hn::BitCast(integers, result), hn::ShiftLeft<23>(hn::BitCast(integers, whole))));
}

template <class Tag, class Body>
HWY_INLINE void for_each_vector_of(Tag tag, Index rows, Index columns, const Body body) {
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; column += hn::MaxLanes(tag)) body(tag, row, column);
  }
}

/// Calls `body(tag, row, column)` over a matrix, with the widest vectors that divide its rows. Networks have
/// as few as 4 channels, which a loop over full vectors would leave to its scalar tail.
template <class Body>
HWY_INLINE void for_each_vector(Index rows, Index columns, const Body& body) {
#if HWY_MAX_BYTES > 32
  if (columns % 16 == 0) return for_each_vector_of(hn::CappedTag<float, 16>(), rows, columns, body);
#endif
#if HWY_MAX_BYTES > 16
  if (columns % 8 == 0) return for_each_vector_of(hn::CappedTag<float, 8>(), rows, columns, body);
#endif
  if (columns % 4 == 0) return for_each_vector_of(hn::CappedTag<float, 4>(), rows, columns, body);
  for_each_vector_of(hn::CappedTag<float, 1>(), rows, columns, body);
}

}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
