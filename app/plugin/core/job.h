#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "app/plugin/core/status.h"

namespace unbraid::plugin {

/// Runs what the user has asked for, one thing at a time, away from the host's threads. One thread starts and
/// watches it. Destroying it cancels the work.
class Job {
 public:
  using Progress = std::function<void(double share)>;
  /// Returns what to tell the user, if anything.
  using Work = std::function<std::string(const Progress&, const std::stop_token&)>;

  /// Does nothing, and returns false, if another is running.
  bool start(std::string title, Work work);
  void cancel() { thread_.request_stop(); }
  bool is_running() const { return running_; }

  /// How far it is, or for a while afterwards how it ended.
  std::optional<Notice> notice() const;

 private:
  std::string title_;
  std::atomic<bool> running_ = false;
  std::atomic<double> share_ = 0;
  // The thread's until it clears `running_`.
  Notice outcome_;
  std::chrono::steady_clock::time_point ended_;
  std::jthread thread_;
};

}  // namespace unbraid::plugin
