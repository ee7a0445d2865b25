#pragma once

#include "dsp/base/function_ref.h"
#include "model/kernels/workspace.h"
#include "model/weights/named_tensors.h"

namespace unbraid::conformance {

/// A row-major array. Doubles hold every float, and every integer that the graphs compute with, exactly.
struct Array {
  Shape shape;
  std::vector<double> values;

  /// Of `value(position)` for every position.
  static Array generate(const Shape& shape, FunctionRef<double(const Shape&)> value);

  Index rank() const { return std::ssize(shape); }
  /// Broadcasts as NumPy does. Throws if the position is outside the array.
  double at(const Shape& position) const;
  /// Its values as sizes or offsets.
  Shape integers() const;
  Array transposed(const Shape& axes) const;
  std::vector<float> floats() const { return {values.begin(), values.end()}; }
};

/// Little-endian values of a type such as "FP32", "F32", "INT8" or "I64".
Array decode_array(std::string_view type, Shape shape, std::string_view bytes);

/// Throws `what` unless `holds`.
void require(bool holds, std::string_view what);

/// Between [1, height, width, channels] and the kernels' tensors.
Tensor to_tensor(const Array& image, Workspace& workspace);
Array to_array(const Tensor& tensor);

/// Runs `work`, and puts the line's number in front of its failure.
void naming_line(Index line, FunctionRef<void()> work);

}  // namespace unbraid::conformance
