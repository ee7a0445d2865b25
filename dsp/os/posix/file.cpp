#include "dsp/os/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "dsp/base/error.h"
#include "dsp/os/posix/errors.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

Error errno_error(const fs::path& path, std::string_view action) {
  return file_error(path, action, last_error());
}

struct stat status_of(int descriptor, const fs::path& path) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) throw errno_error(path, "read");
  return status;
}

int open_writable(const fs::path& path, int flags) {
  return open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
}

int open_nameless(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  std::string name = folder / "unbraid-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

}  // namespace

File File::open_to_read(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw errno_error(path, "open");
  File file(descriptor, path);
  const mode_t mode = status_of(descriptor, path).st_mode;
  if (!S_ISREG(mode))
    throw file_error(path, S_ISDIR(mode) ? "is a folder, not a file" : "is not a regular file");
  return file;
}

File File::open_to_write(const fs::path& path) {
  const int descriptor = open_writable(path, O_CREAT);
  if (descriptor < 0) throw errno_error(path, "write");
  return {descriptor, path};
}

File File::open_existing(const fs::path& path) {
  const int descriptor = open_writable(path, 0);
  if (descriptor < 0) throw errno_error(path, "write");
  return {descriptor, path};
}

std::optional<File> File::create_new(const fs::path& path) {
  const int descriptor = open_writable(path, O_CREAT | O_EXCL);
  if (descriptor >= 0) return File(descriptor, path);
  if (errno == EEXIST) return std::nullopt;
  throw errno_error(path, "write");
}

File File::scratch() {
  const fs::path temporary = environment("TMPDIR").value_or("/tmp");
  for (const fs::path& folder : {cache_folder(), temporary}) {
    if (const int descriptor = open_nameless(folder); descriptor >= 0) return {descriptor, folder};
  }
  throw errno_error(temporary, "make a temporary file");
}

File::~File() {
  if (handle_ >= 0) close(handle_);
}

std::int64_t File::size() const {
  return status_of(handle_, path_).st_size;
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(handle_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw errno_error(path_, "read");
    if (count == 0) throw file_error(path_, "the file is cut off");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(handle_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw errno_error(path_, "write");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::resize(std::int64_t size) {
  if (ftruncate(handle_, size) != 0) throw errno_error(path_, "write");
}

void File::sync() {
#ifdef __APPLE__
  // Its fsync leaves the data in the drive's cache.
  const bool synced = fcntl(handle_, F_FULLFSYNC) == 0 || fsync(handle_) == 0;
#else
  const bool synced = fdatasync(handle_) == 0;
#endif
  if (!synced && errno != EINVAL) throw errno_error(path_, "write");
}

Lock File::request_lock(Sharing sharing) {
  if (flock(handle_, (sharing == Sharing::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK || errno == EINTR ? Lock::busy : Lock::unsupported;
}

bool File::is_at(const fs::path& path) const {
  struct stat opened{};
  struct stat named{};
  return fstat(handle_, &opened) == 0 && stat(path.c_str(), &named) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

void create_folders(const fs::path& folder) {
  std::error_code code;
  if (!folder.empty()) fs::create_directories(folder, code);
  if (code) throw file_error(folder, "create the folder", code);
}

}  // namespace unbraid
