#include "dsp/os/work_folder.h"

#include <chrono>
#include <random>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/names.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

constexpr const char* kWorkPrefix = "unbraid-work-";
constexpr const char* kWorkLockExtension = ".lock";

File lock_a_new_name(const std::filesystem::path& parent) {
  for (;;) {
    const std::string name = concat(kWorkPrefix, std::random_device()(), kWorkLockExtension);
    std::optional<File> lock = File::create_new(parent / name);
    // Until it is locked, another process may take it for an abandoned one.
    if (lock && lock->try_lock() != Lock::busy && lock->is_at_its_path()) return *std::move(lock);
  }
}

File lock_a_new_name() {
  try {
    create_folders(cache_folder());
    return lock_a_new_name(cache_folder());
  } catch (const Error&) {
    std::error_code unknown;
    const std::filesystem::path temporary = std::filesystem::temp_directory_path(unknown);
    if (unknown) throw;
    return lock_a_new_name(temporary);
  }
}

void remove_abandoned_work(const std::filesystem::path& parent) {
  std::error_code ignored;
  for (const std::filesystem::path& entry : entries_of(parent, kWorkPrefix)) {
    const std::filesystem::path lock = std::filesystem::path(entry).replace_extension(kWorkLockExtension);
    remove_unless_locked(lock);
    if (std::filesystem::status(lock, ignored).type() == std::filesystem::file_type::not_found) {
      std::filesystem::remove_all(entry, ignored);
    }
  }
  // The first release's plugin had no locks, and needed its folder for minutes at most.
  const auto an_hour_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  for (const std::filesystem::path& entry : entries_of(cache_folder(), "decoding-")) {
    if (std::filesystem::last_write_time(entry, ignored) < an_hour_ago)
      std::filesystem::remove_all(entry, ignored);
  }
}

}  // namespace

WorkFolder::WorkFolder()
    : lock_(lock_a_new_name()), path_(std::filesystem::path(lock_.path()).replace_extension()) {
  remove_abandoned_work(path_.parent_path());
  create_folders(path_);
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  remove_name(lock_.path());
}

}  // namespace unbraid
