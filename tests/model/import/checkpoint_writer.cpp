#include "tests/model/import/checkpoint_writer.h"

#include <zip.h>

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::test {
namespace {

template <class Value>
std::string bytes_in(Value value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string pickled_integer(Index value) {
  return 'J' + bytes_in(static_cast<std::int32_t>(value));
}

std::string pickled_integers(const Shape& values) {
  std::string tuple = "(";
  for (const Index value : values) tuple += pickled_integer(value);
  return tuple + 't';
}

}  // namespace

std::string pickled_text(std::string_view text) {
  return concat('X', bytes_in(static_cast<std::uint32_t>(text.size())), text);
}

std::string pickled_real(double value) {
  std::string bytes = bytes_in(value);
  std::ranges::reverse(bytes);
  return 'G' + bytes;
}

std::string pickled_dictionary(const std::map<std::string, std::string>& entries) {
  std::string dictionary = "}(";
  for (const auto& [key, value] : entries) dictionary += pickled_text(key) + value;
  return dictionary + 'u';
}

std::string pickled_tensor(const Shape& shape, Index offset, std::string_view storage_class) {
  Shape strides(shape.size(), 1);
  for (Index axis = std::ssize(shape) - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  return concat("ctorch._utils\n_rebuild_tensor_v2\n((", pickled_text("storage"), "ctorch\n", storage_class,
                '\n', pickled_text("0"), pickled_text("cpu"), "NtQ", pickled_integer(offset),
                pickled_integers(shape), pickled_integers(strides), "tR");
}

std::string pickled_state(const NamedTensors& tensors, std::string_view prefix, std::string& storage) {
  std::map<std::string, std::string> entries;
  for (const auto& [name, tensor] : tensors) {
    entries[concat(prefix, name)] = pickled_tensor(tensor.shape, std::ssize(storage) / 4);
    for (const float value : tensor.read()) storage += bytes_in(value);
  }
  return pickled_dictionary(entries);
}

void write_checkpoint(const std::filesystem::path& path, const std::string& root, const std::string& storage,
                      bool compressed) {
  const std::string pickle = concat("\x80\x02", root, '.');
  zip_t* const zip = zip_open(path.string().c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : {std::pair{"a/data.pkl", &pickle}, {"a/data/0", &storage}}) {
    const auto index = zip_file_add(zip, name, zip_source_buffer(zip, bytes->data(), bytes->size(), 0), 0);
    zip_set_file_compression(zip, index, compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1);
  }
  if (zip_close(zip) != 0) throw Error("cannot write a checkpoint");
}

}  // namespace unbraid::test
