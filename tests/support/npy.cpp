#include "tests/support/npy.h"

#include <cstring>
#include <sstream>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "tests/support/files.h"

namespace unbraid::test {

template <class Value>
Array<Value> read_npy(const std::filesystem::path& file) {
  const std::string bytes = contents_of(file);
  const std::size_t body = bytes.find('\n', 10) + 1;
  const std::string header = bytes.substr(0, body);
  const std::string type = concat(std::is_floating_point_v<Value> ? 'f' : 'i', sizeof(Value), "'");
  if (!header.starts_with("\x93NUMPY") || header.find(type) == std::string::npos ||
      header.find("'fortran_order': False") == std::string::npos) {
    throw file_error(file, "is not a row-major NumPy array of the expected type");
  }
  Array<Value> array;
  std::istringstream sizes(header.substr(header.find("'shape': (") + 10));
  std::size_t count = 1;
  for (Index size = 0; sizes >> size; sizes.ignore()) count *= array.shape.emplace_back(size);
  if (bytes.size() - body != count * sizeof(Value)) throw file_error(file, "does not match its shape");
  array.values.resize(count);
  std::memcpy(array.values.data(), bytes.data() + body, bytes.size() - body);
  return array;
}

template Array<float> read_npy(const std::filesystem::path&);
template Array<std::int8_t> read_npy(const std::filesystem::path&);
template Array<std::int32_t> read_npy(const std::filesystem::path&);

}  // namespace unbraid::test
