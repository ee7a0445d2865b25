#pragma once

#include <semaphore.h>

#include <atomic>
#include <chrono>

namespace unbraid {

/// Wakes one waiting thread. Ringing takes no lock and never waits, so an audio callback may do it.
class Doorbell {
 public:
  Doorbell();
  ~Doorbell();
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;

  /// Any thread. Rings that nobody has answered yet count as one.
  void ring();

  /// Returns once the bell has rung since the last wait, or when `limit` has passed.
  void wait(std::chrono::milliseconds limit);

 private:
  sem_t semaphore_{};
  std::atomic<bool> rung_ = false;
};

}  // namespace unbraid
