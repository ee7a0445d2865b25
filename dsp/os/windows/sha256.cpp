#include "dsp/os/sha256.h"

#include "dsp/base/error.h"
#include "dsp/os/windows/win32.h"

// After windows.h, which it needs.
#include <bcrypt.h>

namespace unbraid {
namespace {

void check_digest(NTSTATUS status) {
  if (status < 0) throw Error("cannot compute SHA-256");
}

BCRYPT_HASH_HANDLE start_hash() {
  static const BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    check_digest(BCryptOpenAlgorithmProvider(&opened, BCRYPT_SHA256_ALGORITHM, nullptr, 0));
    return opened;
  }();
  BCRYPT_HASH_HANDLE hash = nullptr;
  check_digest(BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0));
  return hash;
}

}  // namespace

Sha256::Sha256() : state_(start_hash(), [](void* hash) { BCryptDestroyHash(hash); }) {}

void Sha256::add(std::span<const std::byte> bytes) {
  auto* const unchanged = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(bytes.data()));
  check_digest(BCryptHashData(state_.get(), unchanged, bytes.size(), 0));
}

std::array<unsigned char, 32> Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  check_digest(BCryptFinishHash(state_.get(), digest.data(), digest.size(), 0));
  return digest;
}

}  // namespace unbraid
