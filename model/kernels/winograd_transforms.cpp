#include "model/kernels/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/winograd_transforms.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

void winograd_spread_simd(ConstTensorView in, TensorView out) {
  for_each_vector(out.width, out.channels, [=](auto tag, Index x, Index channel) HWY_ATTR {
    const auto load = [&](Index y) HWY_ATTR { return hn::LoadU(tag, in.at(y, x) + channel); };
    const auto store = [&](Index y, auto value) HWY_ATTR { hn::StoreU(value, tag, out.at(y, x) + channel); };
    const auto two = hn::Set(tag, 2.0F);
    const auto four = hn::Set(tag, 4.0F);
    const auto d0 = load(0), d1 = load(1), d2 = load(2), d3 = load(3), d4 = load(4), d5 = load(5);
    const auto even_at_one = hn::NegMulAdd(four, d2, d4);
    const auto odd_at_one = hn::NegMulAdd(four, d1, d3);
    const auto even_at_two = hn::Sub(d4, d2);
    const auto odd_at_two = hn::Sub(d3, d1);
    store(0, hn::MulAdd(four, hn::Sub(d0, d2), even_at_two));
    store(1, hn::Add(even_at_one, odd_at_one));
    store(2, hn::Sub(even_at_one, odd_at_one));
    store(3, hn::MulAdd(two, odd_at_two, even_at_two));
    store(4, hn::NegMulAdd(two, odd_at_two, even_at_two));
    store(5, hn::NegMulAdd(four, odd_at_two, hn::Sub(d5, d3)));
  });
}

void winograd_gather_simd(ConstTensorView in, TensorView out) {
  for_each_vector(out.width, out.channels, [=](auto tag, Index x, Index channel) HWY_ATTR {
    const auto load = [&](Index y) HWY_ATTR { return hn::LoadU(tag, in.at(y, x) + channel); };
    const auto store = [&](Index y, auto value) HWY_ATTR { hn::StoreU(value, tag, out.at(y, x) + channel); };
    const auto m0 = load(0), m1 = load(1), m2 = load(2), m3 = load(3), m4 = load(4), m5 = load(5);
    const auto even_at_one = hn::Add(m1, m2);
    const auto odd_at_one = hn::Sub(m1, m2);
    const auto even_at_two = hn::Add(m3, m4);
    const auto odd_at_two = hn::Sub(m3, m4);
    store(0, hn::Add(hn::Add(even_at_one, even_at_two), m0));
    store(1, hn::MulAdd(hn::Set(tag, 2.0F), odd_at_two, odd_at_one));
    store(2, hn::MulAdd(hn::Set(tag, 4.0F), even_at_two, even_at_one));
    store(3, hn::Add(hn::MulAdd(hn::Set(tag, 8.0F), odd_at_two, odd_at_one), m5));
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
