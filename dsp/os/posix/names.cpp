#include "dsp/os/names.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "dsp/os/posix/errors.h"

namespace unbraid {
namespace {

std::error_code outcome_of(int status) {
  return status == 0 ? std::error_code() : last_error();
}

std::error_code rename_exclusively(const char* from, const char* to) {
#ifdef __APPLE__
  return outcome_of(renamex_np(from, to, RENAME_EXCL));
#else
  return outcome_of(renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE));
#endif
}

std::error_code rename_by_link(const char* from, const char* to) {
  const std::error_code code = outcome_of(link(from, to));
  if (!code) unlink(from);
  return code;
}

/// Reserves the name with an empty file, which is all that a crash in the middle would leave there.
std::error_code rename_over_placeholder(const char* from, const char* to) {
  const int placeholder = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (placeholder < 0) return last_error();
  close(placeholder);
  const std::error_code code = outcome_of(std::rename(from, to));
  if (code) unlink(to);
  return code;
}

/// Each of these is how some kernel, file system or sandbox refuses a call that it lacks.
bool is_unsupported(std::error_code code) {
  using std::errc;
  return code == errc::invalid_argument || code == errc::function_not_supported ||
         code == errc::not_supported || code == errc::operation_not_supported ||
         code == errc::operation_not_permitted;
}

}  // namespace

std::error_code rename_replacing(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code ignored;
  if (const auto old = std::filesystem::status(to, ignored); is_regular_file(old))
    std::filesystem::permissions(from, old.permissions(), ignored);
  return outcome_of(std::rename(from.c_str(), to.c_str()));
}

std::error_code rename_unless_taken(const std::filesystem::path& from, const std::filesystem::path& to) {
  // NFS lacks the first way, and exFAT under FUSE the second too.
  std::error_code code = rename_exclusively(from.c_str(), to.c_str());
  if (is_unsupported(code)) code = rename_by_link(from.c_str(), to.c_str());
  if (is_unsupported(code)) code = rename_over_placeholder(from.c_str(), to.c_str());
  return code;
}

std::error_code make_folder(const std::filesystem::path& folder) {
  return outcome_of(mkdir(folder.c_str(), 0777));
}

bool remove_name(const std::filesystem::path& file) {
  return unlink(file.c_str()) == 0;
}

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace unbraid
