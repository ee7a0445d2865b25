#include "model/weights/filter_edits.h"

namespace unbraid {

Filter fold_input_scale(Filter filter, const ChannelScale& before) {
  assert(filter.depth() == std::ssize(before.scale));
  for (Index output = 0; output < filter.outputs; ++output) {
    float* const weights = &filter.weights[output * filter.inputs];
    double bias = filter.bias[output];
    for (Index input = 0; input < filter.inputs; ++input) {
      bias += static_cast<double>(weights[input]) * before.shift[input];
      weights[input] *= before.scale[input];
    }
    filter.bias[output] = static_cast<float>(bias);
  }
  return filter;
}

Filter output_runs(const Filter& filter, std::span<const Index> runs, Index length) {
  Filter kept{.outputs = std::ssize(runs) * length, .size = filter.size, .inputs = filter.inputs};
  for (const Index run : runs) {
    const auto weights = filter.weights.begin() + run * length * filter.depth();
    const auto bias = filter.bias.begin() + run * length;
    kept.weights.insert(kept.weights.end(), weights, weights + length * filter.depth());
    kept.bias.insert(kept.bias.end(), bias, bias + length);
  }
  return kept;
}

Filter stack_outputs(Filter first, const Filter& second) {
  assert(first.depth() == second.depth());
  first.outputs += second.outputs;
  first.weights.insert(first.weights.end(), second.weights.begin(), second.weights.end());
  first.bias.insert(first.bias.end(), second.bias.begin(), second.bias.end());
  return first;
}

Linear linear_of(const Weights& weights, const Filter& filter) {
  return {{filter.weights.data(), filter.outputs, filter.depth(), filter.depth()},
          filter.bias,
          weights.precision_for(filter.depth(), filter.outputs)};
}

}  // namespace unbraid
