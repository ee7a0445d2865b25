#include "app/engine/voices/style_vector.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

#include "dsp/base/error.h"
#include "dsp/base/index.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"

namespace unbraid::voices {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
constexpr Index kPreambleBytes = kMagic.size() + 2;  // with the header's length
constexpr std::string_view kMark = " # unbraid-voice ";
constexpr std::int64_t kMaxVectorBytes = 1 << 20;

std::string array_description(std::size_t count) {
  return concat("{'descr': '<f4', 'fortran_order': False, 'shape': (1, ", count, "), }");
}

/// The header is ASCII, and its fields are parted by spaces.
std::string as_word(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte <= ' ' || byte > '~'; }, '_');
  return text;
}

double dot(const std::vector<float>& first, const std::vector<float>& second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus{},
                            std::multiplies<double>{});
}

}  // namespace

void require_encoder(const StyleVector& vector, const std::string& name, const std::string& hash) {
  if (vector.encoder_hash == hash) return;
  throw Error(concat("a vector from the encoder ", printable(vector.encoder),
                     " cannot be compared with those from ",
                     vector.encoder == name ? "other weights of that name" : printable(name)));
}

double similarity(const StyleVector& first, const StyleVector& second) {
  require_encoder(first, second.encoder, second.encoder_hash);
  if (first.values.size() != second.values.size()) throw Error("the vectors differ in length");
  const double lengths = std::sqrt(dot(first.values, first.values) * dot(second.values, second.values));
  return lengths > 0 ? dot(first.values, second.values) / lengths : 0;
}

void save_vector(const std::filesystem::path& file, const StyleVector& vector) {
  constexpr Index kAlignment = 64;
  std::string header = concat(array_description(vector.values.size()), kMark, kVectorFormatVersion, ' ',
                              vector.encoder_hash, ' ', as_word(vector.encoder));
  header.resize(round_up(kPreambleBytes + std::ssize(header) + 1, kAlignment) - kPreambleBytes, ' ');
  header.back() = '\n';
  const std::string_view values(reinterpret_cast<const char*>(vector.values.data()),
                                vector.values.size() * sizeof(float));
  write_file_atomically(file, concat(kMagic, static_cast<char>(header.size() & 0xff),
                                     static_cast<char>(header.size() >> 8), header, values));
}

StyleVector load_vector(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, kMaxVectorBytes);
  const std::size_t header_end = bytes.find('\n', kPreambleBytes);
  const std::size_t mark = bytes.find(kMark);
  if (!bytes.starts_with(kMagic) || header_end == std::string::npos || mark > header_end)
    throw file_error(file, "was not written by `unbraid style`, so its encoder is unknown");

  StyleVector vector{.values = std::vector<float>((bytes.size() - header_end - 1) / sizeof(float))};
  int version = 0;
  std::istringstream(bytes.substr(mark + kMark.size(), header_end - mark - kMark.size())) >> version >>
      vector.encoder_hash >> vector.encoder;
  if (version > kVectorFormatVersion)
    throw file_error(file, concat("is a vector of format ", version, ", which needs a newer Unbraid"));
  if (vector.values.empty() ||
      !bytes.substr(kPreambleBytes).starts_with(array_description(vector.values.size())))
    throw file_error(file, "is cut off or damaged");
  std::memcpy(vector.values.data(), &bytes[header_end + 1], vector.values.size() * sizeof(float));
  if (!std::isfinite(dot(vector.values, vector.values)))
    throw file_error(file, "holds values that are not finite");
  return vector;
}

}  // namespace unbraid::voices
