#pragma once

#include <filesystem>
#include <vector>

#include "app/engine/batch/plan.h"
#include "app/engine/export/export.h"

namespace unbraid {

/// The paths that one input's files can take, under each number. The plan must outlive it.
class JobNames {
 public:
  JobNames(const Plan& plan, const Input& input, Origin origin);

  /// Throws if no number would help, because a file stands where a folder of every such path belongs.
  std::vector<std::filesystem::path> at(int number) const;

  /// The folder that the names start in.
  std::filesystem::path folder() const { return resolve({}); }

 private:
  std::filesystem::path resolve(const std::filesystem::path& name) const;

  const Plan* plan_;
  std::filesystem::path root_;  // as the user gave it
  std::filesystem::path subfolder_;
  bool portable_;
  Origin origin_;
};

}  // namespace unbraid
