#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "dsp/os/file.h"

namespace unbraid {

/// Bytes that a reader is shown in place of a file's own.
struct Patch {
  std::int64_t offset = 0;
  std::string bytes;
};

/// A File as the stream that a codec library wants. No exception may cross such a library, and some ignore a
/// failed write, so the cursor keeps its first failure for `check` to throw.
class FileCursor {
 public:
  explicit FileCursor(File& file) : file_(file), size_(file.size()) {}

  const std::filesystem::path& path() const { return file_.path(); }
  std::int64_t size() const { return size_; }
  std::int64_t position() const { return position_; }
  bool failed() const { return failure_ != nullptr; }

  void set_patches(std::vector<Patch> patches) { patches_ = std::move(patches); }

  /// `whence` is as for fseek. Returns the new position, or -1.
  std::int64_t seek(std::int64_t offset, int whence) noexcept;
  /// Both return the number of bytes moved, which is 0 after a failure.
  std::int64_t read(void* bytes, std::int64_t count) noexcept;
  std::int64_t write(const void* bytes, std::int64_t count) noexcept;
  void resize(std::int64_t size) noexcept;

  void check() const;

 private:
  template <class Action>
  bool attempt(const Action& action) noexcept;

  File& file_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  std::vector<Patch> patches_;
  std::exception_ptr failure_;
};

/// `count` bytes from `offset`, or as many as there are.
std::string read_range(const File& file, std::int64_t offset, std::int64_t count);

}  // namespace unbraid
