#include "model/weights/named_tensors.h"

#include <Eigen/Core>
#include <bit>
#include <cstring>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

static_assert(std::endian::native == std::endian::little, "every weight format is little-endian");

template <class Stored>
std::vector<float> decode_as(std::string_view bytes) {
  std::vector<float> values(bytes.size() / sizeof(Stored));
  for (std::size_t index = 0; index < values.size(); ++index) {
    Stored stored{};
    std::memcpy(static_cast<void*>(&stored), &bytes[index * sizeof stored], sizeof stored);
    values[index] = static_cast<float>(stored);
  }
  return values;
}

void check_tensor_size(Index values) {
  if (values > kMaxTensorValues)
    throw Error(concat("a tensor is past the limit of ", kMaxTensorValues, " values"));
}

}  // namespace

std::vector<float> StoredTensor::read() const {
  return read_bytes ? decode_floats(read_bytes(), type) : values;
}

bool has_prefix(const NamedTensors& tensors, std::string_view prefix) {
  const auto first = tensors.lower_bound(prefix);
  return first != tensors.end() && first->first.starts_with(prefix);
}

NamedTensors read_all(NamedTensors tensors) {
  for (auto& [name, tensor] : tensors) {
    if (tensor.read_bytes) tensor = {.shape = tensor.shape, .values = tensor.read()};
  }
  return tensors;
}

Index value_count(const Shape& shape) {
  if (std::ssize(shape) > kMaxTensorRank)
    throw Error(concat("a tensor has more than ", kMaxTensorRank, " dimensions"));
  Index count = 1;
  for (const Index size : shape) {
    if (size < 0) throw Error(concat("a tensor has the shape ", describe(shape)));
    check_tensor_size(size);
    count *= size;
    check_tensor_size(count);
  }
  return count;
}

void check_model_size(Index values) {
  if (values > kMaxModelValues)
    throw Error(concat("the model is past the limit of ", kMaxModelValues, " values"));
}

std::string describe(const Shape& shape) {
  return concat("[", join(shape, ", "), "]");
}

Index bytes_of(FloatType type) {
  return type == FloatType::float64 ? 8 : type == FloatType::float32 ? 4 : 2;
}

std::vector<float> decode_floats(std::string_view bytes, FloatType type) {
  if (type == FloatType::float16) return decode_as<Eigen::half>(bytes);
  if (type == FloatType::bfloat16) return decode_as<Eigen::bfloat16>(bytes);
  return type == FloatType::float32 ? decode_as<float>(bytes) : decode_as<double>(bytes);
}

}  // namespace unbraid
