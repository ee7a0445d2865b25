#include "dsp/os/sha256.h"

#include <openssl/evp.h>

#include "dsp/base/error.h"

namespace unbraid {
namespace {

EVP_MD_CTX* as_context(void* state) {
  return static_cast<EVP_MD_CTX*>(state);
}

void check_digest(int result) {
  if (result != 1) throw Error("cannot compute SHA-256");
}

}  // namespace

Sha256::Sha256() : state_(EVP_MD_CTX_new(), [](void* state) { EVP_MD_CTX_free(as_context(state)); }) {
  check_digest(state_ ? EVP_DigestInit_ex(as_context(state_.get()), EVP_sha256(), nullptr) : 0);
}

void Sha256::add(std::span<const std::byte> bytes) {
  check_digest(EVP_DigestUpdate(as_context(state_.get()), bytes.data(), bytes.size()));
}

std::array<unsigned char, 32> Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  check_digest(EVP_DigestFinal_ex(as_context(state_.get()), digest.data(), nullptr));
  return digest;
}

}  // namespace unbraid
