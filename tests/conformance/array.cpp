#include "tests/conformance/array.h"

#include <algorithm>
#include <cstring>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::conformance {
namespace {

template <class Stored>
Array decode_as(Shape shape, std::string_view bytes) {
  std::vector<Stored> stored(value_count(shape));
  require(bytes.size() == stored.size() * sizeof(Stored),
          concat("the data does not fit the shape ", describe(shape)));
  std::memcpy(stored.data(), bytes.data(), bytes.size());
  return {std::move(shape), {stored.begin(), stored.end()}};
}

}  // namespace

Array Array::generate(const Shape& shape, FunctionRef<double(const Shape&)> value) {
  Array array{shape, std::vector<double>(value_count(shape))};
  Shape position(shape.size());
  for (double& result : array.values) {
    result = value(position);
    for (Index axis = array.rank() - 1; axis >= 0 && ++position[axis] == shape[axis]; --axis)
      position[axis] = 0;
  }
  return array;
}

double Array::at(const Shape& position) const {
  require(position.size() >= shape.size(), "an array has too many dimensions");
  Index offset = 0;
  for (Index axis = 0; axis < rank(); ++axis) {
    const Index index = shape[axis] == 1 ? 0 : position[std::ssize(position) - rank() + axis];
    require(index >= 0 && index < shape[axis], "an index does not fit its array's shape");
    offset = offset * shape[axis] + index;
  }
  return values[offset];
}

Shape Array::integers() const {
  Shape result;
  for (const double value : values) result.push_back(static_cast<Index>(std::clamp(value, -1e18, 1e18)));
  return result;
}

Array Array::transposed(const Shape& axes) const {
  require(std::ssize(axes) == rank(),
          concat("the shape ", describe(shape), " does not have ", axes.size(), " dimensions"));
  Shape sizes;
  for (const Index axis : axes) sizes.push_back(shape.at(axis));
  Shape source(axes.size());
  return generate(sizes, [&](const Shape& position) {
    for (Index axis = 0; axis < rank(); ++axis) source[axes[axis]] = position[axis];
    return at(source);
  });
}

Array decode_array(std::string_view type, Shape shape, std::string_view bytes) {
  if (type == "FP32" || type == "F32") return decode_as<float>(std::move(shape), bytes);
  if (type == "INT8") return decode_as<std::int8_t>(std::move(shape), bytes);
  if (type == "INT32") return decode_as<std::int32_t>(std::move(shape), bytes);
  require(type == "I64", concat("unknown type ", type));
  return decode_as<std::int64_t>(std::move(shape), bytes);
}

void require(bool holds, std::string_view what) {
  if (!holds) throw Error(std::string(what));
}

Tensor to_tensor(const Array& image, Workspace& workspace) {
  require(image.rank() == 4 && image.shape[0] == 1,
          concat("the shape ", describe(image.shape), " is not of one image"));
  Tensor tensor = workspace.tensor(image.shape[1], image.shape[2], image.shape[3]);
  std::ranges::copy(image.values, tensor.data);
  return tensor;
}

Array to_array(const Tensor& tensor) {
  return {{1, tensor.height, tensor.width, tensor.channels},
          {tensor.data, tensor.data + tensor.height * tensor.row_stride}};
}

void naming_line(Index line, FunctionRef<void()> work) {
  try {
    work();
  } catch (const std::exception& error) {
    throw Error(concat("line ", line, ": ", error.what()));
  }
}

}  // namespace unbraid::conformance
