#include "app/plugin/core/job.h"

#include "dsp/base/text.h"

namespace unbraid::plugin {

bool Job::start(std::string title, Work work) {
  if (running_) return false;
  title_ = std::move(title);
  share_ = 0;
  running_ = true;
  auto run = [this, work = std::move(work)](const std::stop_token& stop) {
    try {
      outcome_ = {Notice::Tone::good, work([this](double share) { share_ = share; }, stop)};
    } catch (const std::exception& error) {
      outcome_ = {Notice::Tone::error, stop.stop_requested() ? "" : error.what()};
    }
    ended_ = std::chrono::steady_clock::now();
    running_ = false;
  };
  try {
    thread_ = std::jthread(std::move(run));
  } catch (const std::system_error&) {
    running_ = false;
    return false;
  }
  return true;
}

std::optional<Notice> Job::notice() const {
  if (running_) {
    const auto percent = static_cast<int>(100 * share_);
    return Notice{Notice::Tone::plain, percent > 0 ? concat(title_, ": ", percent, "%") : title_ + "..."};
  }
  const std::chrono::seconds shown_for(outcome_.tone == Notice::Tone::error ? 20 : 6);
  if (outcome_.text.empty() || std::chrono::steady_clock::now() - ended_ > shown_for) return std::nullopt;
  return outcome_;
}

}  // namespace unbraid::plugin
