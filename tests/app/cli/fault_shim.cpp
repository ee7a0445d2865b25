// Preloaded into the program under test, to go wrong at an exact point. The environment says where:
//   FAULT_FULL_AT=N    from write number N on, the disk is full
//   FAULT_KILL_AT=N    SIGKILL comes before write number N
//   FAULT_KILL_AT_RENAME=N   or just after rename number N
//   FAULT_COUNT=1      the number of writes goes to stdout at the end

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

std::atomic<long> writes_seen = 0;
std::atomic<long> renames_seen = 0;

bool has_reached(long count, const char* variable) {
  const char* const point = std::getenv(variable);
  return point != nullptr && count >= std::atol(point);
}

[[gnu::destructor]] void report_writes() {
  if (std::getenv("FAULT_COUNT") != nullptr) std::printf("%ld\n", writes_seen.load());
}

}  // namespace

// The labels take the place of the C library's functions.
[[gnu::visibility("default")]] ssize_t faulty_pwrite(int file, const void* bytes, size_t count,
                                                     off_t offset) asm("pwrite");
[[gnu::visibility("default")]] int faulty_rename(const char* from, const char* to) asm("rename");

ssize_t faulty_pwrite(int file, const void* bytes, size_t count, off_t offset) {
  const long number = ++writes_seen;
  if (has_reached(number, "FAULT_KILL_AT")) kill(getpid(), SIGKILL);
  if (!has_reached(number, "FAULT_FULL_AT")) return syscall(SYS_pwrite64, file, bytes, count, offset);
  errno = ENOSPC;
  return -1;
}

int faulty_rename(const char* from, const char* to) {
  const int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (has_reached(++renames_seen, "FAULT_KILL_AT_RENAME")) kill(getpid(), SIGKILL);
  return status;
}
