#include "model/weights/safetensors.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>

#include "model/weights/json.h"

// The format: the header's length in 8 bytes, a JSON header that gives each tensor's place, then the values.

namespace unbraid {
namespace {

constexpr Index kLengthBytes = 8;
constexpr Index kMaxHeaderBytes = 8 << 20;

/// In the order of FloatType.
constexpr std::array<std::string_view, 4> kTypeNames{"F16", "BF16", "F32", "F64"};

using ReadBytes = std::function<std::string(Index offset, Index count)>;

struct TensorPlace {
  std::string name;
  Shape shape;
  FloatType type;
  Index offset;
  Index bytes;
};

std::optional<FloatType> float_type_named(std::string_view name) {
  const auto index = std::ranges::find(kTypeNames, name) - kTypeNames.begin();
  if (index == std::ssize(kTypeNames)) return std::nullopt;
  return static_cast<FloatType>(index);
}

void check_header_size(Index bytes) {
  if (bytes < 0 || bytes > kMaxHeaderBytes)
    throw Error(concat("its header is past the limit of ", kMaxHeaderBytes >> 20, " MB"));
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

/// Each tensor keeps a copy of `read`.
Safetensors open_with(Index size, const ReadBytes& read, Contents wanted = Contents::everything) {
  if (size <= kLengthBytes || read(kLengthBytes, 1) != "{") throw Error("is not a safetensors file");
  Index length = 0;
  std::memcpy(&length, read(0, kLengthBytes).data(), kLengthBytes);
  check_header_size(length);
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
      contents.tensors[place.name] = {.shape = place.shape,
                                      .read_bytes = [read, offset = body + place.offset,
                                                     count = place.bytes] { return read(offset, count); },
                                      .type = place.type};
    }
    return contents;
  });
}

/// `file` is a pointer of any kind.
ReadBytes reader_of(const auto& file) {
  return [file](Index offset, Index count) {
    std::string bytes(count, '\0');
    file->read(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
  };
}

Safetensors held_in_memory(Safetensors contents) {
  contents.tensors = read_all(std::move(contents.tensors));
  return contents;
}

FloatType written_type(const StoredTensor& tensor) {
  return tensor.read_bytes && tensor.type != FloatType::float64 ? tensor.type : FloatType::float32;
}

Index written_bytes(const StoredTensor& tensor) {
  return value_count(tensor.shape) * bytes_of(written_type(tensor));
}

std::string header_for(const std::map<std::string, std::string>& metadata, const NamedTensors& tensors) {
  nlohmann::json header{{"__metadata__", metadata}};
  Index offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const Index end = offset + written_bytes(tensor);
    header[name] = {{"dtype", kTypeNames[static_cast<int>(written_type(tensor))]},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize(round_up(std::ssize(text), kLengthBytes), ' ');  // so that other readers can map the values
  check_header_size(std::ssize(text));
  return text;
}

}  // namespace

Safetensors open_safetensors(File file) {
  const Index size = file.size();
  return open_with(size, reader_of(std::make_shared<const File>(std::move(file))));
}

Safetensors read_safetensors(const File& file) {
  return held_in_memory(open_with(file.size(), reader_of(&file)));
}

SafetensorsMetadata read_safetensors_metadata(const File& file) {
  return open_with(file.size(), reader_of(&file), Contents::metadata).metadata;
}

Safetensors read_safetensors(std::string_view bytes) {
  const auto read = [bytes](Index offset, Index count) { return std::string(bytes.substr(offset, count)); };
  return held_in_memory(open_with(std::ssize(bytes), read));
}

void write_safetensors(const std::map<std::string, std::string>& metadata, const NamedTensors& tensors,
                       File& file) {
  const std::string header = header_for(metadata, tensors);
  const Index length = std::ssize(header);
  file.write(0, std::as_bytes(std::span(&length, 1)));
  file.write(kLengthBytes, header);
  Index offset = kLengthBytes + length;
  for (const auto& [name, tensor] : tensors) {
    if (tensor.read_bytes && tensor.type == written_type(tensor)) {
      file.write(offset, tensor.read_bytes());
    } else {
      const std::vector<float> values = tensor.read();
      file.write(offset, std::as_bytes(std::span(values)));
    }
    offset += written_bytes(tensor);
  }
}

}  // namespace unbraid
