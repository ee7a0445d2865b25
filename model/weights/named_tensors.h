#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid {

using Shape = std::vector<Index>;

/// A tensor as a file holds it, widened to float and in row-major order.
struct StoredTensor {
  Shape shape;
  std::vector<float> values;
};

using NamedTensors = std::map<std::string, StoredTensor, std::less<>>;

/// The most values that a model may hold, in one tensor or in all: five times the largest published SCNet.
constexpr Index kMaxModelValues = Index{1} << 28;
constexpr Index kMaxTensorRank = 8;

/// The product of the sizes. Throws if a size is negative or a limit is passed.
Index value_count(const Shape& shape);

/// Throws if `values`, a total over tensors, is past the limit.
void check_model_size(Index values);

/// Such as "[32, 4, 3]".
std::string describe(const Shape& shape);

enum class FloatType { float16, bfloat16, float32, float64 };

Index bytes_of(FloatType type);

/// Little-endian values of any float type, widened or narrowed.
std::vector<float> decode_floats(std::string_view bytes, FloatType type);

}  // namespace unbraid
