#include "model/weights/safetensors.h"

#include <cstring>
#include <optional>

#include "dsp/base/function_ref.h"
#include "model/weights/json.h"

// The format: the header's length in 8 bytes, a JSON header that gives each tensor's place, then the values.

namespace unbraid {
namespace {

constexpr Index kLengthBytes = 8;
constexpr Index kMaxHeaderBytes = 4 << 20;

using ReadBytes = FunctionRef<std::string(Index offset, Index count)>;

struct TensorPlace {
  std::string name;
  Shape shape;
  FloatType type;
  Index offset;
  Index bytes;
};

std::optional<FloatType> float_type_named(const std::string& name) {
  if (name == "F32") return FloatType::float32;
  if (name == "F16") return FloatType::float16;
  if (name == "BF16") return FloatType::bfloat16;
  if (name == "F64") return FloatType::float64;
  return std::nullopt;
}

Shape integers_in(const nlohmann::json& list) {
  Shape integers;
  for (const auto& item : list) {
    if (!item.is_number_integer()) throw Error("its header has a size that is not a whole number");
    integers.push_back(item.get<Index>());
  }
  return integers;
}

/// Checks every tensor before any is read, so that a refusal is quick.
std::vector<TensorPlace> place_tensors(const nlohmann::json& header, Index body_bytes) {
  std::vector<TensorPlace> places;
  Index values = 0;
  Index bytes_used = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const auto type = float_type_named(entry.at("dtype").get<std::string>());
    if (!type) continue;
    const Shape shape = integers_in(entry.at("shape"));
    const Shape range = integers_in(entry.at("data_offsets"));
    const Index bytes = value_count(shape) * bytes_of(*type);
    check_model_size(values += value_count(shape));
    if (range.size() != 2 || range[0] < 0 || range[1] < range[0] || range[1] - range[0] != bytes) {
      throw Error(concat("the bytes of tensor ", printable(name), " do not match its shape"));
    }
    bytes_used += bytes;
    if (range[1] > body_bytes || bytes_used > body_bytes) throw Error("the file is cut off");
    places.push_back({name, shape, *type, range[0], bytes});
  }
  return places;
}

enum class Contents { metadata, everything };

Safetensors read_from(Index size, ReadBytes read, Contents wanted = Contents::everything) {
  if (size <= kLengthBytes || read(kLengthBytes, 1) != "{") throw Error("is not a safetensors file");
  Index length = 0;
  std::memcpy(&length, read(0, kLengthBytes).data(), kLengthBytes);
  if (length < 0 || length > kMaxHeaderBytes) {
    throw Error(concat("its header is past the limit of ", kMaxHeaderBytes >> 20, " MB"));
  }
  const Index body = kLengthBytes + length;
  if (body > size) throw Error("the file is cut off");
  return reading_json("its header", [&] {
    const nlohmann::json header = parse_json(read(kLengthBytes, length));
    Safetensors contents;
    if (const auto metadata = header.find("__metadata__"); metadata != header.end()) {
      for (const auto& [key, value] : metadata->items()) contents.metadata[key] = value.get<std::string>();
    }
    if (wanted == Contents::metadata) return contents;
    for (const TensorPlace& place : place_tensors(header, size - body)) {
      contents.tensors[place.name] = {place.shape,
                                      decode_floats(read(body + place.offset, place.bytes), place.type)};
    }
    return contents;
  });
}

Safetensors read_from(const File& file, Contents wanted) {
  const auto read = [&](Index offset, Index count) {
    std::string bytes(count, '\0');
    file.read(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
  };
  return read_from(file.size(), read, wanted);
}

}  // namespace

Safetensors read_safetensors(const File& file) {
  return read_from(file, Contents::everything);
}

SafetensorsMetadata read_safetensors_metadata(const File& file) {
  return read_from(file, Contents::metadata).metadata;
}

Safetensors read_safetensors(std::string_view bytes) {
  return read_from(std::ssize(bytes),
                   [&](Index offset, Index count) { return std::string(bytes.substr(offset, count)); });
}

void write_safetensors(const std::map<std::string, std::string>& metadata, const NamedTensors& tensors,
                       File& file) {
  nlohmann::json header{{"__metadata__", metadata}};
  Index offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const Index end = offset + std::ssize(tensor.values) * bytes_of(FloatType::float32);
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const Index length = round_up(std::ssize(text), kLengthBytes);  // so that other readers can map the values
  text.resize(length, ' ');
  file.write(0, std::as_bytes(std::span(&length, 1)));
  file.write(kLengthBytes, text);
  offset = kLengthBytes + length;
  for (const auto& [name, tensor] : tensors) {
    const auto bytes = std::as_bytes(std::span(tensor.values));
    file.write(offset, bytes);
    offset += std::ssize(bytes);
  }
}

}  // namespace unbraid
