#pragma once

#include <filesystem>
#include <map>

#include "dsp/os/file_status.h"

namespace unbraid {

/// Files that no job may replace, even when it overwrites: inputs, and what other jobs have written.
class ProtectedFiles {
 public:
  /// A file that has an `owner` may be replaced by the job of that input.
  void add(const std::filesystem::path& file, const std::filesystem::path& owner = {});

  /// Whether `path` leads to one of them, under any name. Its cost does not grow with their number.
  bool protects(const std::filesystem::path& path, const std::filesystem::path& asker = {}) const;

 private:
  struct Entry {
    std::filesystem::path path;
    std::filesystem::path owner;
  };

  // A file that is replaced keeps its path, and a later file may get its id, so neither is enough.
  std::multimap<FileId, Entry> by_id_;
  std::multimap<std::filesystem::path, std::filesystem::path> owners_by_path_;
};

}  // namespace unbraid
