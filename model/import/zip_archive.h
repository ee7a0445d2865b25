#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "dsp/base/index.h"

struct zip;

namespace unbraid {

/// The zip file that a checkpoint is. Threads may share it. A failure gives the cause, and leaves it to the
/// caller to name the file.
class ZipArchive {
 public:
  struct Part {
    std::string name;
    std::uint64_t index = 0;
    Index bytes = 0;  // once unpacked
    bool compressed = false;
  };

  explicit ZipArchive(const std::filesystem::path& path);

  std::vector<std::string> names() const;
  Part find(const std::string& name, Index max_bytes) const;

  /// A stretch of a part. The first read of each part goes through all of it, to test its checksum, and so
  /// does every read of a compressed one.
  std::string read(const Part& part, Index offset, Index count) const;

 private:
  mutable std::mutex mutex_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  mutable std::set<std::uint64_t> tested_;
};

}  // namespace unbraid
