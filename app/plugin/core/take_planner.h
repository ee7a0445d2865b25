#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>

#include "app/plugin/core/capture.h"
#include "app/plugin/core/take.h"

namespace unbraid::plugin {

/// Keeps one Take for each group of clips in the capture, and has them separated a few at a time, starting
/// with the one under the playhead.
class TakePlanner {
 public:
  TakePlanner(const Capture& capture, ModelFinder find_model);

  // Safe in an audio callback.

  /// While it is off there are no takes, so it costs nothing. What they computed stays in the cache.
  void set_active(bool active) { active_ = active; }
  bool is_active() const { return active_; }
  void set_playhead(Frame position) { playhead_ = position; }
  Frame playhead() const { return playhead_; }

  // For any other thread.

  void set_format(Format format);
  /// Choosing the same one again retries what had failed.
  void set_model(const std::string& name);
  std::string model() const;

  /// The takes for the capture and the model as they are now. The pointer changes only if they do.
  std::shared_ptr<const Takes> takes();

  /// Keeps the takes' overviews up to date from now on.
  void draw_overviews() { draws_overviews_ = true; }

 private:
  Worker::Pause work(const std::stop_token& stop);

  const Capture& capture_;
  ModelFinder find_model_;
  std::shared_ptr<LazyModel> preview_;
  std::atomic<bool> active_ = false;
  std::atomic<bool> draws_overviews_ = false;
  std::atomic<Frame> playhead_ = 0;

  struct Inputs {
    Index revision = -1;
    Format format;
    std::shared_ptr<LazyModel> model;
    bool active = false;

    bool operator==(const Inputs&) const = default;
  };

  mutable std::mutex mutex_;  // guards the next three
  Inputs wanted_;
  Inputs planned_;
  std::shared_ptr<const Takes> takes_ = std::make_shared<Takes>();

  // The worker's.
  std::shared_ptr<const Takes> held_;  // so that this thread is the one to wait for a take that has gone
  Frame last_playhead_ = 0;
  std::chrono::steady_clock::time_point last_retry_ = std::chrono::steady_clock::now();
  Worker worker_;
};

}  // namespace unbraid::plugin
