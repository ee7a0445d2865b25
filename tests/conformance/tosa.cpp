#include "tests/conformance/tosa.h"

#include <yaml-cpp/yaml.h>

#include "dsp/base/text.h"
#include "model/kernels/transposed_convolution.h"

namespace unbraid::conformance {
namespace {

/// JSON with bare keys is YAML, whose parser keeps line numbers.
using Node = YAML::Node;

Index line_of(const Node& node) {
  return node.Mark().line + 1;
}

Extent extent_of(const Node& pair) {
  return {pair[0].as<Index>(), pair[1].as<Index>()};
}

Array minus(Array array, const Node& zero_point) {
  const auto zero = zero_point.as<double>();
  for (double& value : array.values) value -= zero;
  return array;
}

/// `operands` are the image, the weights and the bias.
Array convolve(const Node& operation, const std::vector<Array>& operands, const Node& result,
               Workspace& workspace) {
  const Node attribute = operation["attribute"];
  const Tensor in = to_tensor(minus(operands.at(0), attribute["input_zp"]), workspace);
  const Array weights = minus(operands.at(1), attribute["weight_zp"]);
  const Array& bias = operands.at(2);
  require(weights.rank() == 4 && weights.shape[3] == in.channels && bias.shape == Shape{weights.shape[0]},
          concat("the weights' shape ", describe(weights.shape), " does not fit the input or the bias"));
  const Filter filter{
      weights.shape[0], {weights.shape[1], weights.shape[2]}, in.channels, weights.floats(), {}};
  const bool integer = result["type"].as<std::string>() == "INT32";
  const Precision precision = integer ? Precision::fast : Precision::exact;

  const bool transposed = operation["op"].as<std::string>() == "TRANSPOSE_CONV2D";
  const auto pad = attribute[transposed ? "out_pad" : "pad"].as<Shape>();  // top, bottom, left, right
  const Extent stride = extent_of(attribute["stride"]);
  const Extent dilation = transposed ? Extent{1, 1} : extent_of(attribute["dilation"]);
  require(pad.size() == 4 && stride.y > 0 && stride.x > 0, "the padding or the stride is wrong");
  const auto length = [&](Index pixels, Index padding, Index taps, Index step, Index spacing) {
    return transposed ? (pixels - 1) * step + padding + taps
                      : (pixels - 1 + padding - (taps - 1) * spacing) / step + 1;
  };
  const Shape shape{1, length(in.height, pad[0] + pad[1], filter.size.y, stride.y, dilation.y),
                    length(in.width, pad[2] + pad[3], filter.size.x, stride.x, dilation.x), filter.outputs};
  require(shape == result["shape"].as<Shape>(),
          concat("the result has the shape ", describe(shape), ", not the declared one"));

  const Tensor out = workspace.tensor(shape[1], shape[2], shape[3]);
  if (transposed) {
    TransposedConvolution(filter, stride, precision).run(in, {-pad[0], -pad[2]}, out, {}, workspace);
  } else {
    Convolution(filter, {stride, dilation}, precision).run(in, {pad[0], pad[2]}, out, {}, workspace);
  }
  // A 32-bit bias does not fit a float, so it is added here, and wraps as TOSA's sums do.
  const Array sums = to_array(out);
  return Array::generate(shape, [&](const Shape& position) {
    const double sum = sums.at(position) + bias.at(position);
    return integer ? static_cast<std::int32_t>(static_cast<std::int64_t>(sum)) : sum;
  });
}

}  // namespace

Array run_tosa(std::string_view text, const Array& input, Workspace& workspace) {
  const Node block = YAML::Load(std::string(text))["regions"][0]["blocks"][0];
  std::map<std::string, Node> declared;
  std::map<std::string, Array> values;
  for (const Node& tensor : block["tensors"]) {
    naming_line(line_of(tensor["name"]), [&] {
      const auto name = tensor["name"].as<std::string>();
      declared.emplace(name, tensor);
      if (name == block["inputs"][0].as<std::string>()) {
        require(input.shape == tensor["shape"].as<Shape>(),
                concat("the input has the shape ", describe(input.shape)));
        values[name] = input;
      } else if (tensor["data"]) {
        const auto bytes = tensor["data"].as<std::vector<int>>();
        values[name] = decode_array(tensor["type"].as<std::string>(), tensor["shape"].as<Shape>(),
                                    std::string(bytes.begin(), bytes.end()));
      }
    });
  }
  for (const Node& operation : block["operators"]) {
    naming_line(line_of(operation["op"]), [&] {
      const auto kind = operation["op"].as<std::string>();
      if (kind == "CONST") return;
      require(kind == "CONV2D" || kind == "TRANSPOSE_CONV2D", "unknown operation " + kind);
      std::vector<Array> operands;
      for (const Node& name : operation["inputs"]) operands.push_back(values.at(name.as<std::string>()));
      const auto result = operation["outputs"][0].as<std::string>();
      values[result] = convolve(operation, operands, declared.at(result), workspace);
    });
  }
  return values.at(block["outputs"][0].as<std::string>());
}

}  // namespace unbraid::conformance
