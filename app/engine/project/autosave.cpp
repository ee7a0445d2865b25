#include "app/engine/project/autosave.h"

#include <algorithm>
#include <chrono>
#include <random>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

std::filesystem::path recovery_folder(const std::filesystem::path& chosen) {
  return chosen.empty() ? data_folder() / "recovery" : chosen;
}

}  // namespace

Autosave::Autosave(const std::filesystem::path& folder)
    : path_(recovery_folder(folder) / concat(std::chrono::system_clock::now().time_since_epoch().count(), "-",
                                             std::random_device{}(), kProjectExtension)) {}

std::filesystem::path Autosave::lock_path() const {
  return std::filesystem::path(path_).replace_extension(".lock");
}

std::vector<Autosave> Autosave::abandoned(const std::filesystem::path& folder) {
  std::vector<Autosave> found;
  std::error_code code;
  for (const auto& entry : std::filesystem::directory_iterator(recovery_folder(folder), code)) {
    if (!is_project_file(entry.path())) continue;
    Autosave autosave;
    autosave.path_ = entry.path();
    try {
      autosave.lock_ = File::open_to_write(autosave.lock_path());
      const Lock lock = autosave.lock_->try_lock();
      autosave.maybe_in_use_ = lock == Lock::unsupported;
      if (lock != Lock::busy) found.push_back(std::move(autosave));
    } catch (const Error&) {
      continue;  // it stays where it is, for a launch that can lock it
    }
  }
  std::ranges::sort(found, std::greater{}, &Autosave::path_);
  return found;
}

void Autosave::keep(const Project& project, const std::filesystem::path& saved_as) {
  if (!lock_) {
    create_folders(path_.parent_path());
    lock_ = File::open_to_write(lock_path());
    lock_->try_lock();
  }
  const std::string text = saved_as.string();
  lock_->write(0, text);
  lock_->resize(std::ssize(text));
  save_project(path_, project);
}

Project Autosave::project() const {
  return load_project(path_);
}

std::filesystem::path Autosave::saved_as() const {
  return read_file(lock_path(), kMaxProjectBytes);
}

void Autosave::discard() {
  if (!lock_) return;
  std::error_code ignored;
  if (maybe_in_use_) {
    std::filesystem::rename(path_, std::filesystem::path(path_) += ".discarded", ignored);
  } else {
    std::filesystem::remove(path_, ignored);
    std::filesystem::remove(lock_path(), ignored);
  }
  lock_.reset();
}

}  // namespace unbraid
