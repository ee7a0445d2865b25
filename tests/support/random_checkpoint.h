#pragma once

#include <cmath>

#include "model/weights/named_tensors.h"
#include "tests/support/signals.h"

namespace unbraid::test {

/// Collects tensors of random values, at sizes that keep a network's activations near 1.
class RandomCheckpoint {
 public:
  NamedTensors tensors;

  void add(const std::string& name, const Shape& shape) {
    const Index count = value_count(shape);
    const float deviation =
        shape.size() > 1 ? std::sqrt(static_cast<float>(shape[0]) / static_cast<float>(count)) : 0.5F;
    tensors[name] = {shape, random_values(count, tensors.size(), deviation)};
  }

  void add_layer(const std::string& name, const Shape& shape, int output_axis = 0) {
    add(name + ".weight", shape);
    add(name + ".bias", {shape[output_axis]});
  }
};

}  // namespace unbraid::test
