#include "dsp/os/doorbell.h"

#include <ctime>

namespace unbraid {

Doorbell::Doorbell() {
  sem_init(&semaphore_, 0, 0);
}

Doorbell::~Doorbell() {
  sem_destroy(&semaphore_);
}

void Doorbell::ring() {
  if (!rung_.exchange(true)) sem_post(&semaphore_);
}

void Doorbell::wait(std::chrono::milliseconds limit) {
  using namespace std::chrono;
  const nanoseconds deadline = steady_clock::now().time_since_epoch() + limit;
  const timespec when{.tv_sec = duration_cast<seconds>(deadline).count(),
                      .tv_nsec = (deadline % seconds(1)).count()};
  // An exchange, so that this thread sees all that was written before any ring that it answers.
  if (sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &when) == 0) rung_.exchange(false);
}

}  // namespace unbraid
