#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "app/engine/batch/batch_options.h"

namespace unbraid {

/// Remembers which model an unfinished batch was given by default. The default may have become another by the
/// time it resumes, as when a download has succeeded since, and a library should not be split by two.
/// A cache folder that cannot be written only loses that memory.
class ModelPin {
 public:
  /// A batch is known by the paths that it was given, and by where it writes.
  ModelPin(std::span<const std::filesystem::path> paths, const BatchOptions& options);

  std::optional<std::string> model() const;
  void set(const std::string& model) const;
  void clear() const;

 private:
  std::filesystem::path file_;
};

}  // namespace unbraid
