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

#if HWY_TARGET != HWY_SCALAR
/// Four values of a row, and in a wider vector the same four of the row that lies four below it.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_fours(Tag tag, const float* first, Index stride) {
  const hn::Full128<float> four;
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, first);
  } else {
    return hn::Combine(tag, hn::LoadU(four, first + 4 * stride), hn::LoadU(four, first));
  }
}

/// Takes as many rows at a time as `tag` has lanes, from `row` on, and returns the first that is left.
template <class Tag>
HWY_INLINE Index transpose_bands(Tag tag, ConstMatrixView in, Index row, MatrixView out) {
  for (const Index lanes = hn::MaxLanes(tag); row + lanes <= in.rows; row += lanes) {
    for (Index column = 0; column + 4 <= in.columns; column += 4) {
      const auto load = [&](Index y) HWY_ATTR { return load_fours(tag, in[row + y] + column, in.stride); };
      const auto low_even = hn::InterleaveLower(tag, load(0), load(2));
      const auto low_odd = hn::InterleaveLower(tag, load(1), load(3));
      const auto high_even = hn::InterleaveUpper(tag, load(0), load(2));
      const auto high_odd = hn::InterleaveUpper(tag, load(1), load(3));
      hn::StoreU(hn::InterleaveLower(tag, low_even, low_odd), tag, out[column] + row);
      hn::StoreU(hn::InterleaveUpper(tag, low_even, low_odd), tag, out[column + 1] + row);
      hn::StoreU(hn::InterleaveLower(tag, high_even, high_odd), tag, out[column + 2] + row);
      hn::StoreU(hn::InterleaveUpper(tag, high_even, high_odd), tag, out[column + 3] + row);
    }
  }
  return row;
}
#endif

void transpose_rows_simd(ConstMatrixView in, MatrixView out) {
  Index rows = 0;  // that are done in vectors
  const Index columns = in.columns / 4 * 4;
#if HWY_TARGET != HWY_SCALAR
  rows = transpose_bands(hn::CappedTag<float, 8>(), in, rows, out);
  rows = transpose_bands(hn::Full128<float>(), in, rows, out);
#endif
  for (Index row = 0; row < in.rows; ++row) {
    for (Index column = row < rows ? columns : 0; column < in.columns; ++column)
      out[column][row] = in[row][column];
  }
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

template <class Tag>
HWY_INLINE void normalise_rows_as(Tag tag, ConstMatrixView in, const float* gains, MatrixView out) {
  const Index lanes = hn::MaxLanes(tag);
  for (Index row = 0; row < in.rows; ++row) {
    auto squares = hn::Zero(tag);
    for (Index column = 0; column < in.columns; column += lanes) {
      const auto value = hn::LoadU(tag, in[row] + column);
      squares = hn::MulAdd(value, value, squares);
    }
    const float length = std::sqrt(hn::GetLane(hn::SumOfLanes(tag, squares)));
    const auto scale = hn::Set(tag, 1 / std::max(length, 1e-12F));
    for (Index column = 0; column < in.columns; column += lanes) {
      auto value = hn::Mul(hn::LoadU(tag, in[row] + column), scale);
      if (gains != nullptr) value = hn::Mul(value, hn::LoadU(tag, gains + column));
      hn::StoreU(value, tag, out[row] + column);
    }
  }
}

void normalise_rows_simd(ConstMatrixView in, const float* gains, MatrixView out) {
  if (in.columns % 16 == 0) return normalise_rows_as(hn::CappedTag<float, 16>(), in, gains, out);
  if (in.columns % 4 == 0) return normalise_rows_as(hn::CappedTag<float, 4>(), in, gains, out);
  normalise_rows_as(hn::CappedTag<float, 1>(), in, gains, out);
}

void rotate_rows_simd(ConstMatrixView cosines, ConstMatrixView sines, MatrixView points) {
  const Index half = points.columns / 2;
  for_each_vector(points.rows, half, [=](auto tag, Index row, Index column) HWY_ATTR {
    const auto cosine = hn::LoadU(tag, cosines[row] + column);
    const auto sine = hn::LoadU(tag, sines[row] + column);
    const auto x = hn::LoadU(tag, points[row] + column);
    const auto y = hn::LoadU(tag, points[row] + half + column);
    hn::StoreU(hn::NegMulAdd(y, sine, hn::Mul(x, cosine)), tag, points[row] + column);
    hn::StoreU(hn::MulAdd(x, sine, hn::Mul(y, cosine)), tag, points[row] + half + column);
  });
}

/// A float sum over millions of values keeps only three digits, so each short run goes into a double.
void add_moments(const float* values, Index count, Moments& moments) {
  const Floats tag;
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
HWY_EXPORT(transpose_rows_simd);
HWY_EXPORT(transform_rows_simd);
HWY_EXPORT(accumulate_rows_simd);
HWY_EXPORT(standardise_rows_simd);
HWY_EXPORT(normalise_rows_simd);
HWY_EXPORT(rotate_rows_simd);
HWY_EXPORT(moments_of_simd);

void copy_rows(ConstMatrixView in, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(copy_rows_simd)(in, out);
}

void zero_rows(MatrixView out) {
  for (Index row = 0; row < out.rows; ++row) std::fill_n(out[row], out.columns, 0.0F);
}

void transpose_rows(ConstMatrixView in, MatrixView out) {
  assert(out.rows == in.columns && out.columns == in.rows);
  HWY_DYNAMIC_DISPATCH(transpose_rows_simd)(in, out);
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

void normalise_rows(ConstMatrixView in, const float* gains, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(normalise_rows_simd)(in, gains, out);
}

void rotate_rows(ConstMatrixView cosines, ConstMatrixView sines, MatrixView points) {
  assert(cosines.rows == points.rows && 2 * cosines.columns == points.columns);
  HWY_DYNAMIC_DISPATCH(rotate_rows_simd)(cosines, sines, points);
}

Moments moments_of(ConstMatrixView in) {
  return HWY_DYNAMIC_DISPATCH(moments_of_simd)(in);
}

}  // namespace unbraid
#endif
