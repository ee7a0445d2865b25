#pragma once

#include <atomic>
#include <chrono>
#include <memory>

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
  struct Semaphore;  // the system's own, since the standard one may lock or spin

  std::unique_ptr<Semaphore> semaphore_;
  std::atomic<bool> rung_ = false;
};

}  // namespace unbraid
