#include "dsp/os/doorbell.h"

#ifdef __APPLE__
#include <dispatch/dispatch.h>
#else
#include <semaphore.h>
#endif

#include <ctime>

namespace unbraid {

#ifdef __APPLE__

struct Doorbell::Semaphore {
  ~Semaphore() { dispatch_release(system); }

  void post() const { dispatch_semaphore_signal(system); }

  bool wait(std::chrono::nanoseconds limit) const {
    return dispatch_semaphore_wait(system, dispatch_time(DISPATCH_TIME_NOW, limit.count())) == 0;
  }

  dispatch_semaphore_t system = dispatch_semaphore_create(0);
};

#else

struct Doorbell::Semaphore {
  Semaphore() { sem_init(&system, 0, 0); }
  ~Semaphore() { sem_destroy(&system); }

  void post() { sem_post(&system); }

  bool wait(std::chrono::nanoseconds limit) {
    using namespace std::chrono;
    const nanoseconds deadline = steady_clock::now().time_since_epoch() + limit;
    const timespec when{.tv_sec = duration_cast<seconds>(deadline).count(),
                        .tv_nsec = (deadline % seconds(1)).count()};
    return sem_clockwait(&system, CLOCK_MONOTONIC, &when) == 0;
  }

  sem_t system{};
};

#endif

Doorbell::Doorbell() : semaphore_(std::make_unique<Semaphore>()) {}

Doorbell::~Doorbell() = default;

void Doorbell::ring() {
  if (!rung_.exchange(true)) semaphore_->post();
}

void Doorbell::wait(std::chrono::milliseconds limit) {
  // An exchange, so that this thread sees all that was written before any ring that it answers.
  if (semaphore_->wait(limit)) rung_.exchange(false);
}

}  // namespace unbraid
