#include "tests/bench/families/peak.h"

#include <atomic>
#include <chrono>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/families/peak.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace unbraid::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr Index kSteps = 1'000'000;
constexpr int kChains = 12;  // enough to hide the latency of every unit

/// Makes the compiler forget what it knows of a vector, at no cost.
template <class Vector>
HWY_INLINE void obscure(Vector& vector) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  asm volatile("" : "+m"(vector));
#elif HWY_ARCH_X86
  asm volatile("" : "+v"(vector.raw));
#else
  asm volatile("" : "+w"(vector.raw));
#endif
}

template <class Vector, class Step, class... Sums>
HWY_INLINE void run_chains(Vector factor, Step step, Sums... sums) {
  if constexpr (sizeof...(sums) < kChains) {
    run_chains(factor, step, factor, sums...);
  } else {
    for (Index count = 0; count < kSteps; ++count)
      ((obscure(factor), sums = step(factor, sums), obscure(sums)), ...);
  }
}

/// Returns the multiply-adds that it did.
Index run_multiply_adds(Precision precision) {
  const hn::ScalableTag<float> floats;
#if HWY_TARGET != HWY_SCALAR
#if HWY_TARGET == HWY_AVX3_DL
  if (precision == Precision::int8) {
    run_chains(hn::Zero(hn::RebindToSigned<decltype(floats)>()), [](auto factor, auto sum) HWY_ATTR {
      asm("vpdpbusd %1, %1, %0" : "+v"(sum.raw) : "v"(factor.raw));
      return sum;
    });
    return 4 * kSteps * kChains * hn::MaxLanes(floats);
  }
#endif
  if (precision != Precision::exact) {
    const hn::RebindToSigned<decltype(floats)> integers;
    run_chains(hn::Zero(integers), [=](auto factor, auto sum) HWY_ATTR {
#if HWY_TARGET == HWY_AVX3_DL
      asm("vpdpwssd %1, %1, %0" : "+v"(sum.raw) : "v"(factor.raw));
      return sum;
#else
      const auto halves = hn::BitCast(hn::ScalableTag<std::int16_t>(), factor);
      auto other = sum;
      sum = hn::ReorderWidenMulAccumulate(integers, halves, halves, sum, other);
      return hn::RearrangeToOddPlusEven(sum, other);
#endif
    });
    return 2 * kSteps * kChains * hn::MaxLanes(floats);
  }
#endif
  static_cast<void>(precision);
  run_chains(hn::Zero(floats),
             [](auto factor, auto sum) HWY_ATTR { return hn::MulAdd(factor, factor, sum); });
  return kSteps * kChains * hn::MaxLanes(floats);
}

}  // namespace
}  // namespace unbraid::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid::bench {

HWY_EXPORT(run_multiply_adds);

double measure_peak(Precision precision, const Workers& workers) {
  std::atomic<Index> multiply_adds = 0;
  const auto start = std::chrono::steady_clock::now();
  workers.for_each(60 * workers.threads(),
                   [&](Index, int) { multiply_adds += HWY_DYNAMIC_DISPATCH(run_multiply_adds)(precision); });
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return 2 * static_cast<double>(multiply_adds) / elapsed.count();
}

}  // namespace unbraid::bench
#endif
