#include "dsp/os/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

Error errno_error(const fs::path& path, std::string_view action) {
  return file_error(path, action, std::error_code(errno, std::generic_category()));
}

struct stat status_of(int descriptor, const fs::path& path) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) throw errno_error(path, "read");
  return status;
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
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor < 0) throw errno_error(path, "write");
  return {descriptor, path};
}

File File::scratch() {
  const fs::path temporary = environment("TMPDIR").value_or("/tmp");
  for (const fs::path& folder : {cache_folder(), temporary}) {
    if (const int descriptor = open_nameless(folder); descriptor >= 0) return {descriptor, folder};
  }
  throw errno_error(temporary, "make a temporary file");
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

std::int64_t File::size() const {
  return status_of(descriptor_, path_).st_size;
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw errno_error(path_, "read");
    if (count == 0) throw file_error(path_, "the file is cut off");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw errno_error(path_, "write");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::resize(std::int64_t size) {
  if (ftruncate(descriptor_, size) != 0) throw errno_error(path_, "write");
}

void File::sync() {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) throw errno_error(path_, "write");
}

bool File::try_lock() {
  // Any other failure means a file system without locks, where working unguarded beats not working.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EINTR);
}

void File::lock(const std::stop_token& stop) {
  while (!try_lock()) {
    throw_if_stopped(stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

bool File::is_at_its_path() const {
  const struct stat opened = status_of(descriptor_, path_);
  struct stat named{};
  return stat(path_.c_str(), &named) == 0 && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

std::string read_file(const fs::path& path, std::int64_t max_bytes) {
  const File file = File::open_to_read(path);
  const std::int64_t size = file.size();
  if (size > max_bytes) throw file_error(path, concat("is ", size, " bytes long; the limit is ", max_bytes));
  std::string contents(size, '\0');
  file.read(0, std::as_writable_bytes(std::span(contents)));
  return contents;
}

void create_folders(const fs::path& folder) {
  std::error_code code;
  if (!folder.empty()) fs::create_directories(folder, code);
  if (code) throw file_error(folder, "create the folder", code);
}

}  // namespace unbraid
