#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "dsp/os/doorbell.h"

namespace unbraid::plugin {

/// What went wrong on one thread, for another to show. Empty while all is well.
class Problem {
 public:
  void set(std::string text);
  std::string text() const;

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

/// A thread that takes a step whenever it is woken, and otherwise after the pause that its last step asked
/// for. Declare it after all that the step uses.
class Worker {
 public:
  using Pause = std::chrono::milliseconds;

  explicit Worker(std::function<Pause(const std::stop_token&)> step);

  /// Safe in an audio callback.
  void wake() { bell_.ring(); }

  /// What the last step threw, if it did.
  std::string problem() const { return problem_.text(); }

 private:
  Doorbell bell_;
  Problem problem_;
  std::jthread thread_;
};

}  // namespace unbraid::plugin
