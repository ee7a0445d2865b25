#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "app/engine/batch/batch_options.h"
#include "app/engine/batch/inputs.h"
#include "app/engine/batch/protected_files.h"
#include "app/engine/export/portable_names.h"
#include "model/store/model.h"

namespace unbraid {

struct Job {
  enum class State {
    pending,
    complete,  // an earlier run wrote all of it
    failed,    // `input.error` says why
  };

  Input input;
  State state = State::pending;
  /// Where it will write, unless another worker takes those names first.
  std::vector<std::filesystem::path> outputs;
  int number = 1;  // in those names
  // Estimates, from the input's header.
  double seconds = 0;
  std::int64_t bytes = 0;
  std::int64_t scratch_bytes = 0;
};

/// A file system that the batch writes to.
struct Disk {
  std::filesystem::path folder;  // one of the outputs' folders on it
  std::int64_t needed_bytes = 0;
  std::int64_t free_bytes = 0;
  std::int64_t peak_bytes = 0;  // with the scratch files, if they lie there too
};

/// All that can be known of a batch before it starts.
struct Plan {
  BatchOptions options;
  Model model;
  std::vector<Job> jobs;  // this shard's, in the order of the inputs
  std::vector<Disk> disks;
  /// The inputs of every shard, which nothing may replace.
  ProtectedFiles inputs;
  /// It learns each name that is planned or tried, so only one thread may run a plan.
  std::shared_ptr<PortablePaths> portable_paths = std::make_shared<PortablePaths>();

  bool protects(const std::filesystem::path& path) const {
    return inputs.protects(path) || (options.is_protected && options.is_protected(path));
  }
};

/// Works out names and sizes, and what is already done. It writes nothing to the output folder, and decodes
/// an input only if outputs that may be its own are there, or if its names need its analysis, for which it
/// uses `pool`. Every shard arrives at the same names. Throws for bad options and for an output folder that
/// cannot be written.
Plan plan_batch(std::span<const Input> inputs, const BatchOptions& options, const Model& model,
                const std::stop_token& stop = {}, ThreadPool* pool = nullptr);

/// Throws an Error of the kind `disk_full` if the outputs and their scratch files cannot fit. If they merely
/// may not, returns a warning.
std::optional<std::string> check_space(const Plan& plan);

}  // namespace unbraid
