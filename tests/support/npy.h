#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::test {

template <class Value>
struct Array {
  std::vector<Index> shape;
  std::vector<Value> values;  // row-major
};

/// Reads a NumPy file, which must hold `Value`: float, std::int8_t or std::int32_t.
template <class Value = float>
Array<Value> read_npy(const std::filesystem::path& file);

}  // namespace unbraid::test
