#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/engine_options.h"
#include "app/engine/batch/batch_options.h"

namespace unbraid::cli {

/// What `unbraid [options] INPUT...` was told.
struct SeparateOptions {
  std::vector<std::filesystem::path> inputs;  // with those of every list and playlist
  EngineOptions engine;
  BatchOptions batch;
  std::string mix;         // as typed: what it means depends on the model's stems
  bool all_stems = false;  // `--stems all`, which matters for a project
  bool dry_run = false;
  bool to_pipe = false;  // `-o -`
  // As in `batch`, but empty unless given, so that they can override a project's.
  std::optional<double> speed;
  std::optional<double> semitones;
};

/// None if the words asked only for something to be printed, which it has done.
std::optional<SeparateOptions> parse_separate_options(const Invocation& call);

}  // namespace unbraid::cli
