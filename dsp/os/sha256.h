#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

// In unbraid::os_network, which the plugin does not link.

namespace unbraid {

/// SHA-256 by the system's own library: OpenSSL, or CNG on Windows.
class Sha256 {
 public:
  Sha256();

  void add(std::span<const std::byte> bytes);
  std::array<unsigned char, 32> finish();

 private:
  std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace unbraid
