#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "app/engine/project/project.h"
#include "dsp/os/file.h"

namespace unbraid {

/// A place for the unsaved changes of one window. It is locked while this object lives, and emptied only by
/// `discard`, so one that holds something and is not locked was left by a crash.
class Autosave {
 public:
  /// A new place in `folder`, by default `recovery` in the user's data folder. Nothing is written yet.
  explicit Autosave(const std::filesystem::path& folder = {});

  /// Those that crashes have left, newest first, each now locked.
  static std::vector<Autosave> abandoned(const std::filesystem::path& folder = {});

  /// `saved_as` is the project's own file, or empty if it has none yet.
  void keep(const Project& project, const std::filesystem::path& saved_as);
  Project project() const;
  std::filesystem::path saved_as() const;

  void discard();

 private:
  std::filesystem::path lock_path() const;

  std::filesystem::path path_;
  std::optional<File> lock_;   // holds the path of the project's own file
  bool maybe_in_use_ = false;  // found where there are no locks, so it is set aside and never removed
};

}  // namespace unbraid
