#include "app/plugin/core/worker.h"

namespace unbraid::plugin {

void Problem::set(std::string text) {
  const std::lock_guard lock(mutex_);
  text_ = std::move(text);
}

std::string Problem::text() const {
  const std::lock_guard lock(mutex_);
  return text_;
}

Worker::Worker(std::function<Pause(const std::stop_token&)> step)
    : thread_([this, step = std::move(step)](const std::stop_token& stop) {
        const std::stop_callback wake_to_stop(stop, [this] { wake(); });
        while (!stop.stop_requested()) {
          Pause pause = std::chrono::seconds(1);
          try {
            pause = step(stop);
            problem_.set({});
          } catch (const std::exception& error) {
            problem_.set(error.what());
          }
          bell_.wait(pause);
        }
      }) {}

}  // namespace unbraid::plugin
