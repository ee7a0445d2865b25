#include "model/kernels/rows.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/rows.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

void copy_rows_simd(ConstMatrixView in, MatrixView out) {
  for_each_vector(out.rows, out.columns, [=](auto tag, Index row, Index column) HWY_ATTR {
    hn::StoreU(hn::LoadU(tag, in[row] + column), tag, out[row] + column);
  });
}

void transform_rows_simd(ConstMatrixView in, Affine affine, MatrixView out) {
  for_each_vector(out.rows, out.columns, [=](auto tag, Index row, Index column) HWY_ATTR {
    const auto scale = hn::LoadU(tag, affine.scale + column);
    const auto shift = hn::LoadU(tag, affine.shift + column);
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, in[row] + column), scale, shift), tag, out[row] + column);
  });
}

void accumulate_rows_simd(ConstMatrixView in, const float* weights, MatrixView out) {
  for_each_vector(out.rows, out.columns, [=](auto tag, Index row, Index column) HWY_ATTR {
    const auto sum = hn::LoadU(tag, out[row] + column);
    const auto weight = hn::LoadU(tag, weights + column);
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, in[row] + column), weight, sum), tag, out[row] + column);
  });
}

template <class Tag>
HWY_INLINE void standardise_rows_as(Tag tag, ConstMatrixView in, MatrixView out) {
  const Index lanes = hn::MaxLanes(tag);
  const auto share = hn::Set(tag, 1 / static_cast<float>(in.columns));
  for (Index row = 0; row < in.rows; ++row) {
    auto sum = hn::Zero(tag);
    for (Index column = 0; column < in.columns; column += lanes)
      sum = hn::Add(sum, hn::LoadU(tag, in[row] + column));
    const auto mean = hn::Mul(hn::SumOfLanes(tag, sum), share);
    auto squares = hn::Zero(tag);
    for (Index column = 0; column < in.columns; column += lanes) {
      const auto centred = hn::Sub(hn::LoadU(tag, in[row] + column), mean);
      squares = hn::MulAdd(centred, centred, squares);
    }
    const float variance = hn::GetLane(hn::Mul(hn::SumOfLanes(tag, squares), share));
    const auto gain = hn::Set(tag, 1 / std::sqrt(variance + static_cast<float>(kNormEpsilon)));
    for (Index column = 0; column < in.columns; column += lanes)
      hn::StoreU(hn::Mul(hn::Sub(hn::LoadU(tag, in[row] + column), mean), gain), tag, out[row] + column);
  }
}

void standardise_rows_simd(ConstMatrixView in, MatrixView out) {
  if (in.columns % 8 == 0) return standardise_rows_as(hn::CappedTag<float, 8>(), in, out);
  standardise_rows_as(hn::CappedTag<float, 1>(), in, out);
}

/// A float sum over millions of values keeps only three digits, so each short run goes into a double.
void add_moments(const float* values, Index count, Moments& moments) {
  const hn::ScalableTag<float> tag;
  constexpr Index kLanes = hn::MaxLanes(tag);
  constexpr Index kRun = 32 * kLanes;
  Index index = 0;
  while (index + kLanes <= count) {
    auto sum = hn::Zero(tag);
    auto squares = hn::Zero(tag);
    for (const Index end = std::min(index + kRun, count); index + kLanes <= end; index += kLanes) {
      const auto value = hn::LoadU(tag, values + index);
      sum = hn::Add(sum, value);
      squares = hn::MulAdd(value, value, squares);
    }
    moments.sum += hn::GetLane(hn::SumOfLanes(tag, sum));
    moments.squares += hn::GetLane(hn::SumOfLanes(tag, squares));
  }
  for (; index < count; ++index) {
    moments.sum += values[index];
    moments.squares += values[index] * values[index];
  }
}

Moments moments_of_simd(ConstMatrixView in) {
  Moments moments{.count = static_cast<double>(in.rows * in.columns)};
  if (in.stride == in.columns) {
    add_moments(in.data, in.rows * in.columns, moments);
  } else {
    for (Index row = 0; row < in.rows; ++row) add_moments(in[row], in.columns, moments);
  }
  return moments;
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(copy_rows_simd);
HWY_EXPORT(transform_rows_simd);
HWY_EXPORT(accumulate_rows_simd);
HWY_EXPORT(standardise_rows_simd);
HWY_EXPORT(moments_of_simd);

void copy_rows(ConstMatrixView in, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(copy_rows_simd)(in, out);
}

void zero_rows(MatrixView out) {
  for (Index row = 0; row < out.rows; ++row) std::fill_n(out[row], out.columns, 0.0F);
}

void transform_rows(ConstMatrixView in, Affine affine, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(transform_rows_simd)(in, affine, out);
}

void accumulate_rows(ConstMatrixView in, const float* weights, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(accumulate_rows_simd)(in, weights, out);
}

void standardise_rows(ConstMatrixView in, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(standardise_rows_simd)(in, out);
}

Moments moments_of(ConstMatrixView in) {
  return HWY_DYNAMIC_DISPATCH(moments_of_simd)(in);
}

}  // namespace unbraid
#endif
