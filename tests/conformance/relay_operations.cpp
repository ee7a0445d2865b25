#include "tests/conformance/relay_operations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <sstream>

#include "dsp/base/text.h"
#include "model/kernels/activation.h"

namespace unbraid::conformance {
namespace {

Shape broadcast_shape(const RelayCall& call) {
  Shape shape;
  for (const Array* operand : call.operands) {
    if (operand->shape.size() > shape.size())
      shape.insert(shape.begin(), operand->shape.size() - shape.size(), 1);
    auto size = shape.end() - operand->rank();
    for (const Index other : operand->shape) {
      require(other == *size || other == 1 || *size == 1,
              concat("the shape ", describe(operand->shape), " does not fit ", describe(shape)));
      *size = std::max(*size, other);
      ++size;
    }
  }
  return shape;
}

template <class Combine>
auto elementwise(Combine combine) {
  return [combine](const RelayCall& call) {
    const Array& left = call[0];
    const Array& right = call[1];
    const Shape shape = broadcast_shape(call);
    if (left.shape != shape || (right.shape != shape && right.values.size() != 1)) {
      return Array::generate(shape,
                             [&](const Shape& at) -> double { return combine(left.at(at), right.at(at)); });
    }
    Array result = left;
    const std::size_t step = right.values.size() > 1 ? 1 : 0;
    for (std::size_t index = 0; index < result.values.size(); ++index) {
      result.values[index] = combine(left.values[index], right.values[index * step]);
    }
    return result;
  };
}

Array reshaped(const Array& array, Shape shape) {
  if (const auto unknown = std::ranges::find(shape, -1); unknown != shape.end()) {
    *unknown = 1;
    *unknown = std::ssize(array.values) / std::max<Index>(value_count(shape), 1);
  }
  require(value_count(shape) == std::ssize(array.values),
          concat("the shape ", describe(array.shape), " does not fit ", describe(shape)));
  return {shape, array.values};
}

/// As Python slices the leading axes.
Array slice(const Array& array, Shape begin, const Shape& end, const Shape& step) {
  Shape shape = array.shape;
  for (std::size_t axis = 0; axis < begin.size(); ++axis) {
    const Index size = shape.at(axis);
    const Index back = step.at(axis) < 0 ? 1 : 0;
    const auto place = [&](Index index) {
      return std::clamp(index < 0 ? index + size : index, -back, size - back);
    };
    require(step[axis] != 0, "a slice has a step of 0");
    begin[axis] = place(begin[axis]);
    shape[axis] = std::max<Index>(
        ceil_div((place(end.at(axis)) - begin[axis]) * (1 - 2 * back), std::abs(step[axis])), 0);
  }
  return Array::generate(shape, [&](Shape at) {
    for (std::size_t axis = 0; axis < begin.size(); ++axis) at[axis] = begin[axis] + at[axis] * step[axis];
    return array.at(at);
  });
}

Array pad(const RelayCall& call) {
  const Array& array = call[0];
  require(call[1].shape == Shape{array.rank(), 2},
          concat("the padding does not fit the shape ", describe(array.shape)));
  const Shape widths = call[1].integers();
  Shape shape = array.shape;
  for (Index axis = 0; axis < array.rank(); ++axis) shape[axis] += widths[2 * axis] + widths[2 * axis + 1];
  Shape source = shape;
  return Array::generate(shape, [&](const Shape& at) {
    for (Index axis = 0; axis < array.rank(); ++axis) {
      source[axis] = at[axis] - widths[2 * axis];
      if (source[axis] < 0 || source[axis] >= array.shape[axis]) return call[2].values.at(0);
    }
    return array.at(source);
  });
}

Array concatenate(const RelayCall& call) {
  Array joined;
  for (const Array* part : call.operands) {
    require(part->rank() == 1, "only vectors can be joined");
    joined.values.insert(joined.values.end(), part->values.begin(), part->values.end());
  }
  return {{std::ssize(joined.values)}, joined.values};
}

Array scatter(const RelayCall& call) {
  require(call[0].rank() == 1, "only vectors can be scattered into");
  Array result = call[0];
  const Shape places = call[1].integers();
  for (std::size_t index = 0; index < places.size(); ++index)
    result.values.at(places[index]) = call[2].values.at(index);
  return result;
}

Array transpose(const RelayCall& call) {
  Shape reversed;
  for (Index axis = call[0].rank() - 1; axis >= 0; --axis) reversed.push_back(axis);
  return call[0].transposed(call.numbers("axes", reversed));
}

Array squeeze(const RelayCall& call) {
  Shape shape = call[0].shape;
  for (const Index axis : call.numbers("axis")) shape.at(axis) = 0;
  std::erase(shape, 0);
  return reshaped(call[0], shape);
}

Array cast(const RelayCall& call) {
  Array result = call[0];
  if (call.text("dtype").starts_with("int"))
    std::ranges::transform(result.values, result.values.begin(),
                           [](double value) { return std::trunc(value); });
  return result;
}

Array add_bias(const RelayCall& call) {
  require(call[0].rank() == 4 && call[1].shape == Shape{call[0].shape[1]},
          concat("the bias does not fit the shape ", describe(call[0].shape)));
  Array result = call[0];
  auto value = result.values.begin();
  for (const double bias : call[1].values) {
    value = std::transform(value, value + result.shape[2] * result.shape[3], value,
                           [bias](double sum) { return sum + bias; });
  }
  return result;
}

Array relu(const RelayCall& call) {
  std::vector<float> values = call[0].floats();
  const MatrixView row{values.data(), 1, std::ssize(values), 0};
  activate(Activation::relu, row, {}, row);
  return {call[0].shape, {values.begin(), values.end()}};
}

}  // namespace

const Array& RelayCall::operator[](std::size_t index) const {
  require(index < operands.size(), "an operand is missing");
  return *operands[index];
}

std::string RelayCall::text(const std::string& name) const {
  return attributes.contains(name) ? attributes.at(name) : "";
}

Shape RelayCall::numbers(const std::string& name, const Shape& otherwise) const {
  const std::string list = text(name);
  std::istringstream stream(list.substr(list.starts_with('[') ? 1 : 0));
  Shape result;
  for (Index number = 0; stream >> number; stream.ignore()) result.push_back(number);
  return result.empty() ? otherwise : result;
}

Array run_operation(const std::string& name, const RelayCall& call) {
  using Call = const RelayCall&;
  static const std::map<std::string, std::function<Array(Call)>> operations{
      {"add", elementwise(std::plus())},
      {"cast", cast},
      {"cast_like", [](Call c) { return c[0]; }},  // between integer types, which doubles stand for
      {"concatenate", concatenate},
      {"divide", elementwise(std::divides())},
      {"dyn.full",
       [](Call c) { return Array::generate(c[1].integers(), [&](const Shape&) { return c[0].at({}); }); }},
      {"dyn.image.resize", resize_image},
      {"dyn.nn.pad", pad},
      {"dyn.strided_slice",
       [](Call c) { return slice(c[0], c[1].integers(), c[2].integers(), c[3].integers()); }},
      {"less", elementwise(std::less())},
      {"maximum", elementwise(std::ranges::max)},
      {"minimum", elementwise(std::ranges::min)},
      {"multiply", elementwise(std::multiplies())},
      {"nn.bias_add", add_bias},
      {"nn.conv2d", convolve_image},
      {"nn.relu", relu},
      {"reshape", [](Call c) { return reshaped(c[0], c.numbers("newshape")); }},
      {"scatter", scatter},
      {"shape_of", [](Call c) { return Array{{c[0].rank()}, {c[0].shape.begin(), c[0].shape.end()}}; }},
      {"squeeze", squeeze},
      {"strided_slice",
       [](Call c) { return slice(c[0], c.numbers("begin"), c.numbers("end"), c.numbers("strides")); }},
      {"subtract", elementwise(std::minus())},
      {"take",
       [](Call c) {
         return Array::generate(
             c[1].shape, [&](const Shape& at) { return c[0].values.at(static_cast<Index>(c[1].at(at))); });
       }},
      {"transpose", transpose},
      {"where",
       [](Call c) {
         return Array::generate(broadcast_shape(c),
                                [&](const Shape& at) { return c[c[0].at(at) != 0 ? 1 : 2].at(at); });
       }},
  };
  require(operations.contains(name), "unknown operation " + name);
  return operations.at(name)(call);
}

}  // namespace unbraid::conformance
