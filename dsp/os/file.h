#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

namespace unbraid {

/// An open file, addressed by offset, so threads may share it. Every failure is an Error that names it.
class File {
 public:
  /// Refuses anything but a regular file, so that a pipe or a device cannot hang the reader.
  static File open_to_read(const std::filesystem::path& path);
  /// Creates the file if it is missing, and keeps what it holds.
  static File open_to_write(const std::filesystem::path& path);
  /// A nameless file that vanishes with this object or the process. It is in the cache folder if that can be
  /// written, since the temporary folder is often memory.
  static File scratch();

  ~File();
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;

  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const;

  /// Fills `bytes`, or throws if the file ends first.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes);
  void write(std::int64_t offset, std::string_view text) { write(offset, std::as_bytes(std::span(text))); }
  void resize(std::int64_t size);
  /// Returns once the contents are on the disk.
  void sync();

  /// Takes an exclusive advisory lock, which ends with this object or the process.
  bool try_lock();
  void lock(const std::stop_token& stop = {});
  /// Whether `path()` still leads to this file. A lock on one that was renamed or removed guards nothing.
  bool is_at_its_path() const;

 private:
  File(int descriptor, std::filesystem::path path) : descriptor_(descriptor), path_(std::move(path)) {}

  int descriptor_;
  std::filesystem::path path_;
};

/// The whole of a file. One larger than `max_bytes` is refused unread.
std::string read_file(const std::filesystem::path& path, std::int64_t max_bytes);

/// Creates `folder` and its parents. An empty path is the current folder.
void create_folders(const std::filesystem::path& folder);

}  // namespace unbraid
