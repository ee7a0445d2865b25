#include "model/kernels/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/winograd_transforms.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

constexpr float kNearSquared = kNearPoint * kNearPoint;
constexpr float kFarSquared = kFarPoint * kFarPoint;

void winograd_spread_simd(ConstTensorView in, TensorView out) {
  for_each_vector(out.width, out.channels, [=](auto tag, Index x, Index channel) HWY_ATTR {
    const auto load = [&](Index y) HWY_ATTR { return hn::LoadU(tag, in.at(y, x) + channel); };
    const auto store = [&](Index y, auto value) HWY_ATTR { hn::StoreU(value, tag, out.at(y, x) + channel); };
    const auto near_squared = hn::Set(tag, kNearSquared);
    const auto far_squared = hn::Set(tag, kFarSquared);
    const auto d0 = load(0), d1 = load(1), d2 = load(2), d3 = load(3), d4 = load(4), d5 = load(5);
    const auto even_near = hn::NegMulAdd(far_squared, d2, d4);
    const auto odd_near = hn::NegMulAdd(far_squared, d1, d3);
    const auto even_far = hn::NegMulAdd(near_squared, d2, d4);
    const auto odd_far = hn::NegMulAdd(near_squared, d1, d3);
    store(0, hn::NegMulAdd(near_squared, hn::NegMulAdd(far_squared, d0, d2), even_near));
    store(1, hn::MulAdd(hn::Set(tag, kNearPoint), odd_near, even_near));
    store(2, hn::NegMulAdd(hn::Set(tag, kNearPoint), odd_near, even_near));
    store(3, hn::MulAdd(hn::Set(tag, kFarPoint), odd_far, even_far));
    store(4, hn::NegMulAdd(hn::Set(tag, kFarPoint), odd_far, even_far));
    store(5, hn::NegMulAdd(near_squared, odd_near, hn::NegMulAdd(far_squared, d3, d5)));
  });
}

void winograd_gather_simd(ConstTensorView in, TensorView out) {
  for_each_vector(out.width, out.channels, [=](auto tag, Index x, Index channel) HWY_ATTR {
    const auto load = [&](Index y) HWY_ATTR { return hn::LoadU(tag, in.at(y, x) + channel); };
    const auto store = [&](Index y, auto value) HWY_ATTR { hn::StoreU(value, tag, out.at(y, x) + channel); };
    const auto m0 = load(0), m1 = load(1), m2 = load(2), m3 = load(3), m4 = load(4), m5 = load(5);
    const auto near_squared = hn::Set(tag, kNearSquared);
    const auto far_squared = hn::Set(tag, kFarSquared);
    const auto even_near = hn::Add(m1, m2);
    const auto odd_near = hn::Mul(hn::Set(tag, kNearPoint), hn::Sub(m1, m2));
    const auto even_far = hn::Add(m3, m4);
    const auto odd_far = hn::Mul(hn::Set(tag, kFarPoint), hn::Sub(m3, m4));
    store(0, hn::Add(hn::Add(even_near, even_far), m0));
    store(1, hn::Add(odd_near, odd_far));
    store(2, hn::MulAdd(near_squared, even_near, hn::Mul(far_squared, even_far)));
    store(3, hn::MulAdd(near_squared, odd_near, hn::MulAdd(far_squared, odd_far, m5)));
  });
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(winograd_spread_simd);
HWY_EXPORT(winograd_gather_simd);

void winograd_spread(ConstTensorView in, TensorView out) {
  HWY_DYNAMIC_DISPATCH(winograd_spread_simd)(in, out);
}

void winograd_gather(ConstTensorView in, TensorView out) {
  HWY_DYNAMIC_DISPATCH(winograd_gather_simd)(in, out);
}

}  // namespace unbraid
#endif
