#include "app/desktop/window/tasks.h"

namespace unbraid {

Tasks::~Tasks() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::stop_source Tasks::start(Work work, std::function<void(const QString& message)> on_failure) {
  const auto slot = threads_.emplace(threads_.end());
  *slot = std::jthread([this, slot, work = std::move(work),
                        on_failure = std::move(on_failure)](const std::stop_token& stop) mutable {
    try {
      post(stop, work(stop));
    } catch (const std::exception& error) {
      if (on_failure)
        post(stop, [on_failure, message = QString::fromUtf8(error.what())] { on_failure(message); });
    }
    work = nullptr;  // what it holds is freed here, not while the window waits
    post({}, [this, slot] {
      slot->join();  // first, since its destructor would request a stop
      threads_.erase(slot);
    });
  });
  return slot->get_stop_source();
}

void Tasks::post(const std::stop_token& stop, Sequel report) {
  QMetaObject::invokeMethod(
      this,
      [stop, report = std::move(report)] {
        if (report && !stop.stop_requested()) report();
      },
      Qt::QueuedConnection);
}

void Tasks::dispose(std::shared_ptr<const void> object) {
  if (!object) return;
  start([held = std::move(object)](const std::stop_token& stop) {
    // Last of all, or the wait would fall to another holder, such as the render thread.
    while (held.use_count() > 1 && !stop.stop_requested())
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return Sequel();
  });
}

}  // namespace unbraid
