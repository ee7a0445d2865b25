#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/engine/batch/batch_options.h"
#include "app/engine/batch/inputs.h"

namespace unbraid {

/// What one item has in place of the queue's settings.
struct OwnSettings {
  std::optional<double> semitones;
  std::string mix;  // as parse_mix reads it, and then the item gives one file; empty: none of its own

  bool operator==(const OwnSettings&) const = default;
};

struct QueueItem {
  enum class State { waiting, running, done, skipped, failed, cancelled };

  std::uint64_t id = 0;  // holds until the program ends
  Input input;
  State state = State::waiting;
  /// The cause of a failure, or notices about a file that is done.
  std::string message;
  std::vector<std::filesystem::path> outputs;
  OwnSettings own;

  // While it runs.
  double progress = 0;
  std::optional<double> seconds_left;
  bool rescaling = false;  // a second pass, whose progress starts from 0, turns down what would clip

  /// Leaves nothing of an earlier run.
  void start_over(State next) { *this = {.id = id, .input = input, .state = next, .own = own}; }

  bool is_pending() const { return state == State::waiting || state == State::running; }
};

/// An item is replaced, never changed, so that a copy of a long queue is cheap.
using QueueItems = std::vector<std::shared_ptr<const QueueItem>>;

/// They apply to each file as it starts.
struct QueueSettings {
  std::string model;
  BatchOptions options;
};

struct SavedQueue {
  std::optional<QueueSettings> settings;
  QueueItems items;
};

/// An item that was running is waiting again. Throws an Error that names the file.
SavedQueue load_queue(const std::filesystem::path& file);
void save_queue(const std::filesystem::path& file, const SavedQueue& queue);

}  // namespace unbraid
