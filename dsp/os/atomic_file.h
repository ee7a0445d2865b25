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
  /// Gives a draft another destination on the same file system, whose folders the commit will create.
  void set_destination(std::filesystem::path destination);
  /// Before the first commit, a library that needs a path may write to `draft().path()`, in place.
  File& draft() { return draft_; }

  /// Names the draft, replacing any file of that name. Its contents and its name are then on the disk.
  void commit();
  /// The same, but if anything has that name, it returns false and this is still a draft.
  [[nodiscard]] bool commit_new();
  /// Makes a committed file a draft again, for when the rest of its set cannot be committed. It cannot bring
  /// back a file that `commit` replaced. Returns false if the file has to keep its name.
  bool withdraw();

 private:
  void prepare_commit();
  void finish_commit();

  std::filesystem::path destination_;
  File draft_;
  std::filesystem::path draft_name_;  // empty while it is committed
};

void write_file_atomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace unbraid
