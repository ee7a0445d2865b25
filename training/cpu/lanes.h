#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "dsp/base/index.h"

/// The compiler's own vectors, so that training needs no C++ library.
namespace unbraid::training {

#ifdef __AVX512F__
constexpr int kLanes = 16;
#else
constexpr int kLanes = 8;
#endif

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * kLanes)));

inline Floats load(const float* from) {
  Floats vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

inline void store(float* to, Floats vector) {
  std::memcpy(to, &vector, sizeof vector);
}

inline void add_to(float* sums, Floats vector) {
  store(sums, load(sums) + vector);
}

/// Into the second-level cache. The address may lie outside its array.
inline void prefetch(const float* address) {
  __builtin_prefetch(address, 0, 2);
}

inline float total(Floats vector) {
  float sum = 0;
  for (int lane = 0; lane < kLanes; ++lane) sum += vector[lane];
  return sum;
}

inline Floats larger(Floats a, Floats b) {
  return a > b ? a : b;
}

/// To 2e-7, and held within 2^±60.
inline Floats exponential(Floats x) {
  constexpr float kMagic = 12582912;  // adding 1.5 * 2^23 leaves the nearest integer in the low bits
  const Floats limit = Floats{} - 60;
  const Floats power = larger(-larger(x * -1.44269504F, limit), limit);
  const Floats whole = power + kMagic;
  const Floats part = power - (whole - kMagic);
  Floats series = part * 0.00132647272F + 0.00967151281F;
  for (const float factor : {0.0555073374F, 0.240222421F, 0.693146978F, 1.0F})
    series = series * part + factor;
  return Floats(Bits(series) + (Bits(whole) << 23));
}

struct Pair {
  Floats first, second;
};

/// The lanes of `a` and `b` in turn.
inline Pair zipped(Floats a, Floats b) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Pair{__builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * kLanes)...),
                __builtin_shufflevector(a, b, ((kLane + kLanes) / 2 + kLane % 2 * kLanes)...)};
  }(std::make_integer_sequence<int, kLanes>());
}

/// The even lanes, and the odd ones.
inline Pair unzipped(Floats a, Floats b) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Pair{__builtin_shufflevector(a, b, (2 * kLane)...),
                __builtin_shufflevector(a, b, (2 * kLane + 1)...)};
  }(std::make_integer_sequence<int, kLanes>());
}

/// Of a square of kLanes vectors.
inline void transpose(Floats* rows) {
  for (int span = 1; span < kLanes; span *= 2) {
    Pair pairs[kLanes / 2];
    for (int row = 0; row < kLanes / 2; ++row) pairs[row] = zipped(rows[row], rows[row + kLanes / 2]);
    std::memcpy(rows, pairs, sizeof pairs);
  }
}

/// Calls `body` with the number of channels as a constant.
template <class Body>
void with_width(Index width, const Body& body) {
  if (width == 16) body(std::integral_constant<int, 16>());
  if (width == 32) body(std::integral_constant<int, 32>());
  if (width == 48) body(std::integral_constant<int, 48>());
  if (width == 64) body(std::integral_constant<int, 64>());
}

}  // namespace unbraid::training
