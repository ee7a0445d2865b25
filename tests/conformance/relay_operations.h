#pragma once

#include "tests/conformance/array.h"

namespace unbraid::conformance {

struct RelayCall {
  std::vector<const Array*> operands;  // with tuples spread out
  const std::map<std::string, std::string>& attributes;
  Workspace& workspace;

  const Array& operator[](std::size_t index) const;
  /// An attribute that is a number or a list of them.
  Shape numbers(const std::string& name, const Shape& otherwise = {}) const;
  std::string text(const std::string& name) const;
};

Array run_operation(const std::string& name, const RelayCall& call);

// On images of [1, channels, height, width].
Array convolve_image(const RelayCall& call);
Array resize_image(const RelayCall& call);

}  // namespace unbraid::conformance
