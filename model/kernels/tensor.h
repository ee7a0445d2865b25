#pragma once

#include <cassert>
#include <span>
#include <type_traits>

#include "dsp/base/index.h"

namespace unbraid {

/// Rows of contiguous values that someone else owns. `stride` is the distance from one row to the next.
template <class Value>
struct BasicMatrixView {
  Value* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;

  operator BasicMatrixView<const Value>() const
    requires(!std::is_const_v<Value>)
  {
    return {data, rows, columns, stride};
  }

  Value* operator[](Index row) const { return data + row * stride; }

  BasicMatrixView row_range(Index first, Index count) const {
    assert(first >= 0 && count >= 0 && first + count <= rows);
    return {data + first * stride, count, columns, stride};
  }

  BasicMatrixView column_range(Index first, Index count) const {
    assert(first >= 0 && count >= 0 && first + count <= columns);
    return {data + first, rows, count, stride};
  }
};

using MatrixView = BasicMatrixView<float>;
using ConstMatrixView = BasicMatrixView<const float>;

/// [height, width, channels], with the channels of a pixel contiguous. Slices and transposes change only
/// strides.
template <class Value>
struct BasicTensorView {
  Value* data = nullptr;
  Index height = 0;
  Index width = 0;
  Index channels = 0;
  Index row_stride = 0;
  Index pixel_stride = 0;

  static BasicTensorView dense(Value* data, Index height, Index width, Index channels) {
    return {data, height, width, channels, width * channels, channels};
  }

  operator BasicTensorView<const Value>() const
    requires(!std::is_const_v<Value>)
  {
    return {data, height, width, channels, row_stride, pixel_stride};
  }

  Value* at(Index y, Index x) const { return data + y * row_stride + x * pixel_stride; }

  /// [width, channels].
  BasicMatrixView<Value> row(Index y) const {
    assert(y >= 0 && y < height);
    return {at(y, 0), width, channels, pixel_stride};
  }

  /// `count` rows, `step` apart.
  BasicTensorView row_range(Index first, Index count, Index step = 1) const {
    assert(count == 0 || (first >= 0 && first + (count - 1) * step < height));
    return {at(first, 0), count, width, channels, row_stride * step, pixel_stride};
  }

  BasicTensorView column_range(Index first, Index count, Index step = 1) const {
    return transposed().row_range(first, count, step).transposed();
  }

  BasicTensorView channel_range(Index first, Index count) const {
    assert(first >= 0 && first + count <= channels);
    return {data + first, height, width, count, row_stride, pixel_stride};
  }

  /// [width, height, channels].
  BasicTensorView transposed() const { return {data, width, height, channels, pixel_stride, row_stride}; }
};

using TensorView = BasicTensorView<float>;
using ConstTensorView = BasicTensorView<const float>;

}  // namespace unbraid
