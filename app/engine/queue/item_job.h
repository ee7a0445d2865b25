#pragma once

#include <functional>

#include "app/engine/queue/saved_queue.h"
#include "model/store/model.h"

namespace unbraid {

using ModelLoader = std::function<Model(const std::string& name)>;

/// What the batch is asked to do for one item of the queue.
struct ItemJob {
  Input input;
  BatchOptions options;
  Model model;
};

/// Renders a project as the command line does: with its own model and arrangement, and as one mix unless
/// `options` ask for certain stems. A speed or a key in `options` takes the place of the project's.
ItemJob project_job(const Input& project_file, BatchOptions options, const ModelLoader& load_model);

/// Throws if the job's model has no such mix.
void apply_own_settings(const OwnSettings& own, ItemJob& job);

/// None if `file` is not a project that can be read.
std::optional<std::filesystem::path> song_of_project(const std::filesystem::path& file);

/// Names the sound's format if `output` is a video, whose container has the last word on that.
std::optional<std::string> video_sound_notice(const std::filesystem::path& output);

}  // namespace unbraid
