#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/plugin/core/engine.h"
#include "app/plugin/core/job.h"

namespace unbraid::plugin {

/// What the editor's buttons do. Each runs as the job, which goes on if the editor is closed, and reports
/// through it. While one is running, the others throw.
class Actions {
 public:
  explicit Actions(Engine& engine) : engine_(engine) {}

  Job& job() { return job_; }

  /// Lets a file stand in for the capture from `position`.
  void place_file(const std::filesystem::path& file, Frame position);

  /// Writes the four stems into a new folder in `parent`, once they are final.
  void export_stems(const std::filesystem::path& parent);

  /// The file to drag out for a stem. If it has yet to be written, that starts.
  std::optional<std::filesystem::path> file_to_drag(int stem);

  void open_in_app();

  /// Fetches a model with the command line, and then chooses it.
  void download_model(const std::string& name);

 private:
  void start(std::string title, Job::Work work);

  Engine& engine_;
  Job job_;
};

}  // namespace unbraid::plugin
