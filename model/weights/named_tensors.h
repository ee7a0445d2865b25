#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid {

using Shape = std::vector<Index>;

enum class FloatType { float16, bfloat16, float32, float64 };

/// A tensor in row-major order. It is either held in `values`, or left in its file until it is read.
struct StoredTensor {
  Shape shape;
  std::vector<float> values;
  /// Set for a tensor that is left in its file, which it keeps open. Gives little-endian values of `type`.
  std::function<std::string()> read_bytes;
  FloatType type = FloatType::float32;

  /// The values, wherever they are.
  std::vector<float> read() const;
};

using NamedTensors = std::map<std::string, StoredTensor, std::less<>>;

/// Whether the name of any tensor starts with `prefix`.
bool has_prefix(const NamedTensors& tensors, std::string_view prefix);

/// The same tensors, all held in memory.
NamedTensors read_all(NamedTensors tensors);

/// Half as much again as the largest model of the catalogue.
constexpr Index kMaxModelValues = Index{1} << 30;
constexpr Index kMaxTensorValues = Index{1} << 28;
constexpr Index kMaxTensorRank = 8;

/// The product of the sizes. Throws if a size is negative or a limit is passed.
Index value_count(const Shape& shape);

/// Throws if `values`, a total over tensors, is past the limit.
void check_model_size(Index values);

/// Such as "[32, 4, 3]".
std::string describe(const Shape& shape);

Index bytes_of(FloatType type);

/// Little-endian values of any float type, widened or narrowed.
std::vector<float> decode_floats(std::string_view bytes, FloatType type);

}  // namespace unbraid
