#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "app/engine/export/export_options.h"
#include "dsp/mix/arrangement.h"
#include "dsp/mix/excerpt.h"
#include "model/separation/settings.h"

namespace unbraid {

/// One of `count` workers that were each given the same list. It takes every count-th input.
struct Shard {
  int index = 1;  // from 1
  int count = 1;

  bool takes(std::size_t input) const { return static_cast<int>(input % count) + 1 == index; }
};

struct BatchOptions {
  /// Outputs go to <folder>/<model>/<the input's subfolder>/<name>.
  std::filesystem::path folder = "separated";
  /// They go to <the input's folder>/<name> instead.
  bool beside_source = false;
  /// Writes every job afresh, over whatever has its names. No input is replaced even so.
  bool overwrite = false;
  /// Files to treat as inputs in that respect, such as those of another batch in the same run.
  std::vector<std::filesystem::path> other_inputs;
  /// Says the same of a path, for a caller that keeps such a list from one batch to the next.
  std::function<bool(const std::filesystem::path&)> is_protected;
  Shard shard;
  std::optional<int> audio_track;  // from 0, in place of each input's own

  SeparationSettings separation;
  Arrangement arrangement;
  Excerpt excerpt;  // of each input
  ExportOptions output;

  /// Throws an Error of the kind `usage`.
  void validate() const;
};

}  // namespace unbraid
