#pragma once

#include <filesystem>

#include "dsp/os/file.h"

namespace unbraid {

/// A new folder for files that need a name while they are worked on. It lies with the scratch files, and is
/// removed with this object. Making one also removes those that killed processes have left.
class WorkFolder {
 public:
  WorkFolder();
  ~WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  File lock_;  // beside the folder, and older than it
  std::filesystem::path path_;
};

}  // namespace unbraid
