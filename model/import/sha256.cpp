#include "model/import/sha256.h"

#include <openssl/evp.h>

#include <array>
#include <memory>
#include <vector>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"

namespace unbraid {

std::string sha256_of(const File& file, const std::stop_token& stop) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto check = [&](int result) {
    if (result != 1) throw file_error(file.path(), "cannot compute its SHA-256");
  };
  check(context ? EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) : 0);
  std::vector<std::byte> buffer(1 << 20);
  for (std::int64_t offset = 0, size = file.size(); offset < size; offset += std::ssize(buffer)) {
    throw_if_stopped(stop);
    const auto piece = std::span(buffer).first(std::min(std::ssize(buffer), size - offset));
    file.read(offset, piece);
    check(EVP_DigestUpdate(context.get(), piece.data(), piece.size()));
  }
  std::array<unsigned char, 32> digest{};
  check(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr));
  return to_hex(digest);
}

}  // namespace unbraid
