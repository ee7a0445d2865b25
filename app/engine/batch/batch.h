#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/engine/batch/plan.h"
#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// One step of one job. Every job that is reached ends in `done`, `skipped` or `failed`, unless a stop cuts
/// it short.
struct BatchEvent {
  enum class Kind { started, progress, notice, done, skipped, failed };
  enum class Stage { decoding, separating, rescaling, analysing };

  Kind kind = Kind::started;
  std::size_t job = 0;  // in the plan

  // Of `progress`.
  Stage stage = Stage::decoding;
  double fraction = 0;  // of the stage

  /// Of a `notice`, which does not name the input, or of `failed`, which does.
  std::string message;

  std::vector<std::filesystem::path> outputs;  // of `done` and `skipped`
  AudioShape shape;                            // of `done`: that of each file
  float gain = 1;                              // of `done`: as in ExportResult
};

struct BatchSummary {
  enum class End { finished, cancelled, disk_full };

  End end = End::finished;
  int done = 0;
  int skipped = 0;
  int failed = 0;
  int left = 0;  // not reached, or cut short by a stop
};

using BatchListener = std::function<void(const BatchEvent&)>;

/// Runs a plan's jobs in order, calling `listener` on this thread. A job that fails does not stop the rest;
/// a full disk or `workers.stop` does. Any number of workers may share an output folder.
BatchSummary run_batch(const Plan& plan, const Workers& workers, const BatchListener& listener);

}  // namespace unbraid
