#pragma once

#include <filesystem>
#include <string_view>

#include "dsp/os/file.h"

namespace unbraid {

/// A file that gets its name only when it is whole. Until then it is a hidden draft beside its destination.
/// A draft is removed if it is not committed; one left by a killed process is reused by the next attempt.
class AtomicFile {
 public:
  /// Creates the destination's folders and an empty draft.
  explicit AtomicFile(std::filesystem::path destination);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  const std::filesystem::path& destination() const { return destination_; }
  /// A library that needs a path may write to `draft().path()`, in place.
  File& draft() { return draft_; }

  /// Syncs the draft and renames it, replacing any file of that name.
  void commit();

 private:
  std::filesystem::path destination_;
  File draft_;
  bool committed_ = false;
};

void write_file_atomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace unbraid
