#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "dsp/os/file.h"

namespace unbraid {

constexpr std::int64_t kDefaultCacheBytes = std::int64_t{10} << 30;

/// A folder of stems that can be computed again, one file an entry. Any number of threads and processes may
/// use it at once.
class StemCache {
 public:
  /// By default, `stems` in the user's cache folder.
  explicit StemCache(std::filesystem::path folder = {}, std::int64_t max_bytes = kDefaultCacheBytes);

  std::int64_t bytes_used() const;

  /// Opens or creates an entry that will grow to `bytes`, and makes room for it. It is not evicted while it
  /// is open. If the folder cannot be written, the entry is a scratch file.
  File open(const std::string& key, std::int64_t bytes) const;

  bool has(const std::string& key) const;
  /// Keeps an entry from eviction, by any process, for as long as the result lives. None if it is not there.
  std::optional<File> hold(const std::string& key) const;
  std::int64_t max_bytes() const { return max_bytes_; }

  /// Removes the entries that were used longest ago, and are not open, until the rest fit in `bytes`.
  void shrink_to(std::int64_t bytes) const;

 private:
  std::filesystem::path folder_;
  std::int64_t max_bytes_;
};

}  // namespace unbraid
