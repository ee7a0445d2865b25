#include <algorithm>

#include "dsp/base/text.h"
#include "model/kernels/winograd.h"
#include "tests/conformance/relay_operations.h"

namespace unbraid::conformance {
namespace {

/// The two input pixels that an output pixel lies between, along one axis.
struct Between {
  Index before;
  Index after;
  double share_after;

  Between(Index index, Index from, Index to, bool align_corners) {
    const auto position = static_cast<double>(index);
    const double place =
        align_corners
            ? position * static_cast<double>(from - 1) / static_cast<double>(std::max<Index>(to - 1, 1))
            : std::max((position + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5, 0.0);
    before = static_cast<Index>(place);
    after = std::min(before + 1, from - 1);
    share_after = place - static_cast<double>(before);
  }

  template <class Value>
  double blend(Value value) const {
    return (1 - share_after) * value(before) + share_after * value(after);
  }
};

}  // namespace

Array convolve_image(const RelayCall& call) {
  const Tensor in = to_tensor(call[0].transposed({0, 2, 3, 1}), call.workspace);
  const Array weights = call[1].transposed({0, 2, 3, 1});
  const Filter filter{
      weights.shape[0], {weights.shape[1], weights.shape[2]}, weights.shape[3], weights.floats(), {}};
  const Index groups = call.numbers("groups", {1}).at(0);
  const Shape stride = call.numbers("strides", {1, 1});
  const Shape dilation = call.numbers("dilation", {1, 1});
  const Shape pad = call.numbers("padding", {0, 0, 0, 0});  // top, left, bottom, right
  const Shape size{filter.size.y, filter.size.x};
  require(filter.inputs * groups == in.channels && filter.outputs % groups == 0 &&
              call.numbers("kernel_size", size) == size,
          concat("the weights' shape ", describe(call[1].shape), " does not fit the input's, ",
                 describe(call[0].shape)));
  const auto length = [&](Index pixels, int axis) {
    require(stride.at(axis) > 0, "a stride is not positive");
    return floor_div(pixels + pad.at(axis) + pad.at(axis + 2) - (size[axis] - 1) * dilation.at(axis) - 1,
                     stride[axis]) +
           1;
  };
  const Extent result{length(in.height, 0), length(in.width, 1)};
  require(result.y > 0 && result.x > 0, "the kernel does not fit the image");

  Tensor out;
  if (groups == 1 && size == Shape{3, 3} && stride == Shape{1, 1} && dilation == stride &&
      pad == Shape{1, 1, 1, 1}) {
    out = WinogradConvolution(filter).same(in, {}, call.workspace);  // as the product runs this shape
  } else {
    out = call.workspace.tensor(result.y, result.x, filter.outputs);
    Convolution(filter, {{stride[0], stride[1]}, {dilation[0], dilation[1]}, groups})
        .run(in, {pad[0], pad[1]}, out, {}, call.workspace);
  }
  return to_array(out).transposed({0, 3, 1, 2});
}

Array resize_image(const RelayCall& call) {
  const Array& image = call[0];
  const Shape size = call[1].integers();
  require(image.rank() == 4 && image.shape[0] == 1 && size.size() == 2,
          concat("the shape ", describe(image.shape), " cannot be resized"));
  const bool align_corners = call.text("coordinate_transformation_mode") == "align_corners";
  return Array::generate({1, image.shape[1], size[0], size[1]}, [&](const Shape& at) {
    const Between across(at[3], image.shape[3], size[1], align_corners);
    return Between(at[2], image.shape[2], size[0], align_corners).blend([&](Index y) {
      return across.blend(
          [&](Index x) { return image.values[(at[1] * image.shape[2] + y) * image.shape[3] + x]; });
    });
  });
}

}  // namespace unbraid::conformance
