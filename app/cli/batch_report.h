#pragma once

#include <string>
#include <vector>

#include "app/cli/output.h"
#include "app/engine/batch/batch.h"

namespace unbraid::cli {

/// Tells the user about one batch: its plan, and then its events.
class BatchReport {
 public:
  /// Both must outlive it.
  BatchReport(const Plan& plan, Output& output);

  /// With `every_job`, as for a dry run, it lists each job's files too.
  void show_plan(bool every_job);
  void show(const BatchEvent& event);

 private:
  void show_planned(const Job& job);
  void show_progress(const BatchEvent& event);
  void show_done(const BatchEvent& event);
  JsonObject job_event(std::string_view name, std::size_t job) const;
  /// "[3/20] ", in a batch of more than one.
  std::string counter(std::size_t job) const;

  const Plan& plan_;
  Output& output_;
  std::vector<double> seconds_before_;  // of audio to separate, before each job and after the last
  std::optional<Stopwatch> since_separating_;
  Stopwatch job_time_;
};

/// Closes a run. `fallback` is the notice that explains why `builtin` stood in, if it did.
void show_summary(const BatchSummary& summary, const std::string& model, const std::string& fallback,
                  double seconds, Output& output);

}  // namespace unbraid::cli
