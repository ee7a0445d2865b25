// Preloaded into the program under test, or linked into a test, to go wrong at an exact point. The
// environment says where:
//   FAULT_FULL_AT=N            from write number N on, the disk is full
//   FAULT_KILL_AT=N            SIGKILL comes before write number N
//   FAULT_KILL_AT_RENAME=N     or just after rename number N
//   FAULT_FAIL_AT_RENAME=N     rename number N fails, and no other
//   FAULT_APPEAR_AT_RENAME=N   just before rename number N, a file that holds "theirs" takes its new name
//   FAULT_NO_LOCKS=1           the file system has no locks
//   FAULT_NFS=1                as on NFS, an exclusive lock needs a writable file, and a rename cannot refuse
//   to replace FAULT_NO_LINKS=1           the file system has no hard links FAULT_TRACE=FILE           each
//   rename, and each sync of a folder, adds a line to FILE FAULT_COUNT=1              the number of writes
//   goes to stdout at the end

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

std::atomic<long> writes_seen = 0;
std::atomic<long> renames_seen = 0;

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;
}

bool has_reached(long count, const char* variable) {
  const char* const point = std::getenv(variable);
  return point != nullptr && count >= std::atol(point);
}

bool is_at(long count, const char* variable) {
  return has_reached(count, variable) && !has_reached(count - 1, variable);
}

int fail_with(int code) {
  errno = code;
  return -1;
}

void append_to(const char* path, const char* text, const char* more = "", const char* end = "") {
  std::FILE* const file = path != nullptr ? std::fopen(path, "a") : nullptr;
  if (file == nullptr) return;
  std::fprintf(file, "%s%s%s", text, more, end);
  std::fclose(file);
}

[[gnu::destructor]] void report_writes() {
  if (is_set("FAULT_COUNT")) std::printf("%ld\n", writes_seen.load());
}

}  // namespace

// The labels take the place of the C library's functions.
#pragma GCC visibility push(default)
ssize_t faulty_pwrite(int file, const void* bytes, size_t count, off_t offset) asm("pwrite");
int faulty_rename(const char* from, const char* to) asm("rename");
int faulty_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                     unsigned flags) asm("renameat2");
int faulty_link(const char* from, const char* to) asm("link");
int faulty_flock(int file, int operation) asm("flock");
int traced_fsync(int file) asm("fsync");
#pragma GCC visibility pop

ssize_t faulty_pwrite(int file, const void* bytes, size_t count, off_t offset) {
  const long number = ++writes_seen;
  if (has_reached(number, "FAULT_KILL_AT")) kill(getpid(), SIGKILL);
  if (has_reached(number, "FAULT_FULL_AT")) return fail_with(ENOSPC);
  return syscall(SYS_pwrite64, file, bytes, count, offset);
}

int faulty_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  if (flags != 0 && is_set("FAULT_NFS")) return fail_with(EINVAL);
  const long number = ++renames_seen;
  if (is_at(number, "FAULT_FAIL_AT_RENAME")) return fail_with(EIO);
  if (is_at(number, "FAULT_APPEAR_AT_RENAME")) append_to(to, "theirs");
  append_to(std::getenv("FAULT_TRACE"), "rename ", to, "\n");
  const long status = syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
  if (has_reached(number, "FAULT_KILL_AT_RENAME")) kill(getpid(), SIGKILL);
  return static_cast<int>(status);
}

int faulty_rename(const char* from, const char* to) {
  return faulty_renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int faulty_link(const char* from, const char* to) {
  return is_set("FAULT_NO_LINKS") ? fail_with(EPERM) : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int faulty_flock(int file, int operation) {
  if (is_set("FAULT_NO_LOCKS")) return fail_with(ENOLCK);
  const bool read_only = (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY;
  if (is_set("FAULT_NFS") && (operation & LOCK_EX) != 0 && read_only) return fail_with(EBADF);
  return static_cast<int>(syscall(SYS_flock, file, operation));
}

int traced_fsync(int file) {
  std::array<char, 32> link{};
  std::array<char, PATH_MAX> path{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", file);
  if (readlink(link.data(), path.data(), path.size() - 1) > 0) {
    append_to(std::getenv("FAULT_TRACE"), "sync ", path.data(), "\n");
  }
  return static_cast<int>(syscall(SYS_fsync, file));
}
