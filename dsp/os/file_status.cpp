#include "dsp/os/file_status.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

std::optional<FileId> file_id(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

std::optional<std::string> file_revision(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  // Tag editors put the time of modification back, but nothing can put back that of the last change.
  return concat(status.st_dev, ' ', status.st_ino, ' ', status.st_size, ' ', status.st_mtim.tv_sec, ' ',
                status.st_ctim.tv_sec, '.', status.st_ctim.tv_nsec);
}

std::filesystem::path nearest_existing(const std::filesystem::path& path) {
  std::filesystem::path existing = path;
  while (existing.has_relative_path() && !file_id(existing)) existing = existing.parent_path();
  return existing.empty() ? "." : existing;
}

void check_writable_folder(const std::filesystem::path& folder) {
  // The dot makes it fail for anything but a folder.
  if (access((nearest_existing(folder) / ".").c_str(), W_OK | X_OK) != 0) {
    throw file_error(folder, "write there", std::error_code(errno, std::generic_category()));
  }
}

}  // namespace unbraid
