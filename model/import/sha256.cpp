#include "model/import/sha256.h"

#include <vector>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/os/sha256.h"

namespace unbraid {

std::string sha256_of(const File& file, const std::stop_token& stop) {
  Sha256 hash;
  std::vector<std::byte> buffer(1 << 20);
  for (std::int64_t offset = 0, size = file.size(); offset < size; offset += std::ssize(buffer)) {
    throw_if_stopped(stop);
    const auto piece = std::span(buffer).first(std::min<std::int64_t>(std::ssize(buffer), size - offset));
    file.read(offset, piece);
    hash.add(piece);
  }
  return to_hex(hash.finish());
}

}  // namespace unbraid
