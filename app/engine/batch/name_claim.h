#pragma once

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/os/file.h"
#include "dsp/os/file_status.h"

namespace unbraid {

/// What stands under the names that one job would write to.
struct Occupancy {
  std::vector<bool> present;  // for each name
  /// The job that wrote the files, or with no files, the job that holds or last held a claim. It may be
  /// empty.
  std::string fingerprint;
  bool foreign = false;        // something is there that is not the output of one job
  bool irreplaceable = false;  // a folder or an input is there

  bool is_empty() const { return std::ranges::count(present, true) == 0; }
  bool is_complete() const { return !foreign && std::ranges::count(present, false) == 0; }
  /// Whether the job can write what is missing and replace nothing.
  bool has_room_for(const std::string& job) const { return !foreign && (is_empty() || fingerprint == job); }
};

Occupancy inspect_names(std::span<const std::filesystem::path> paths,
                        FunctionRef<bool(const std::filesystem::path&)> is_protected);

/// Keeps other workers, in any process or on any machine, from a set of names while it lives.
///
/// A claim is a hidden, locked file beside the name, which holds the job's fingerprint. One that a killed
/// process leaves behind binds nobody, but leads that job back to the same name.
class NameClaim {
 public:
  NameClaim() = default;
  ~NameClaim() { release(); }
  NameClaim(const NameClaim&) = delete;
  NameClaim& operator=(const NameClaim&) = delete;

  /// Lets go of any earlier names. False if another job holds one of these; it waits for a worker that is on
  /// the same job.
  bool acquire(std::span<const std::filesystem::path> paths, const std::string& fingerprint,
               const std::stop_token& stop);

 private:
  bool acquire_one(const std::filesystem::path& path, const std::string& fingerprint,
                   const std::stop_token& stop);
  File open_claim(const std::filesystem::path& path);
  /// Also removes the folders that it made, if nothing was written to them.
  void release() noexcept;

  std::vector<File> claims_;
  std::set<std::filesystem::path, std::greater<>> new_folders_;  // the deepest first
};

}  // namespace unbraid
