#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace unbraid {

/// A 128-bit XXH3 hash, for telling contents apart. It is stored in users' files, so it must never change.
class ContentHash {
 public:
  ContentHash();
  ~ContentHash();
  ContentHash(ContentHash&&) noexcept;
  ContentHash& operator=(ContentHash&&) noexcept;

  ContentHash& add(std::span<const std::byte> bytes);
  ContentHash& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }

  /// 32 hexadecimal digits for everything added so far.
  std::string hex() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Two lower-case digits a byte.
std::string to_hex(std::span<const unsigned char> bytes);

}  // namespace unbraid
