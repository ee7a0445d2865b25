#include "dsp/os/doorbell.h"

#include "dsp/os/windows/win32.h"

namespace unbraid {

struct Doorbell::Semaphore {
  win32::Handle event{CreateEventW(nullptr, FALSE, FALSE, nullptr)};  // which a wait resets
};

Doorbell::Doorbell() : semaphore_(std::make_unique<Semaphore>()) {}

Doorbell::~Doorbell() = default;

void Doorbell::ring() {
  if (!rung_.exchange(true)) SetEvent(semaphore_->event.get());
}

void Doorbell::wait(std::chrono::milliseconds limit) {
  using namespace std::chrono;
  // A wait may end up to a tick of the clock early.
  const auto deadline = steady_clock::now() + limit;
  do {
    if (WaitForSingleObject(semaphore_->event.get(), limit.count()) == WAIT_OBJECT_0) {
      // An exchange, so that this thread sees all that was written before any ring that it answers.
      rung_.exchange(false);
      return;
    }
    limit = ceil<milliseconds>(deadline - steady_clock::now());
  } while (limit > 0ms);
}

}  // namespace unbraid
