#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

// A path's text is `path.string()`, and text becomes a path through the constructor. With every standard
// library that we support, that text is UTF-8. `native()` and `c_str()` are UTF-16 on Windows, and belong in
// dsp/os.

namespace unbraid {

/// How an attempt to lock a file ended. Only `taken` shows that nobody else is using the file, so nothing
/// else may allow its removal. `unsupported` is a file system without locks, on which work goes on unguarded.
enum class Lock { taken, busy, unsupported };

/// An open file, addressed by offset, so threads may share it. It may be renamed or removed while it is open.
/// Every failure is an Error that names it.
class File {
 public:
  /// Refuses anything but a regular file, so that a pipe or a device cannot hang the reader.
  static File open_to_read(const std::filesystem::path& path);
  /// Creates the file if it is missing, and keeps what it holds.
  static File open_to_write(const std::filesystem::path& path);
  /// To read and write a file that is already there.
  static File open_existing(const std::filesystem::path& path);
  /// An empty file to read and write, or none if anything has that name.
  static std::optional<File> create_new(const std::filesystem::path& path);
  /// A nameless file that vanishes with this object or the process. It is in the cache folder if that can be
  /// written, since the temporary folder is often memory.
  static File scratch();

  ~File();
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;

  /// The path by which it was opened.
  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const;

  /// Fills `bytes`, or throws if the file ends first.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes);
  void write(std::int64_t offset, std::string_view text) { write(offset, std::as_bytes(std::span(text))); }
  /// What it adds reads as zeros, and takes no room where the file system allows.
  void resize(std::int64_t size);
  /// Returns once the contents are on the disk.
  void sync();

  /// Takes an exclusive lock, which ends with this object or the process. It holds off other locks, and never
  /// a read or a write. The file must be open for writing, and takes one lock in its life.
  Lock try_lock() { return request_lock(Sharing::exclusive); }
  /// The same for a lock that any number may hold at once.
  Lock try_lock_shared() { return request_lock(Sharing::shared); }
  /// Waits for the exclusive lock, so it never returns `busy`.
  Lock lock(const std::stop_token& stop = {});

  bool is_at(const std::filesystem::path& path) const;
  /// Whether `path()` still leads to this file. A lock on one that was renamed or removed guards nothing.
  bool is_at_its_path() const { return is_at(path_); }

 private:
  enum class Sharing { exclusive, shared };
  using Handle = std::intptr_t;  // the system's descriptor or handle; -1 is none

  File(Handle handle, std::filesystem::path path) : handle_(handle), path_(std::move(path)) {}
  Lock request_lock(Sharing sharing);

  Handle handle_;
  std::filesystem::path path_;
};

/// The whole of a file. One larger than `max_bytes` is refused unread.
std::string read_file(const std::filesystem::path& path, std::int64_t max_bytes);

/// Removes a file if its lock shows that nobody is using it, and returns whether it did. It never throws.
bool remove_unless_locked(const std::filesystem::path& path);

/// Creates `folder` and its parents. An empty path is the current folder.
void create_folders(const std::filesystem::path& folder);

/// The same, but returns false if anything has that name. Of all who ask for one folder, only one gets it.
[[nodiscard]] bool create_new_folder(const std::filesystem::path& folder);

}  // namespace unbraid
