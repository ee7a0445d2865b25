#pragma once

#include <QObject>
#include <functional>
#include <list>
#include <memory>
#include <stop_token>
#include <thread>

namespace unbraid {

/// Runs slow work on threads of its own, and brings the outcome back to the window's thread. Destroying it
/// stops the work and waits for it, so declare it after whatever the work uses.
class Tasks final : public QObject {
 public:
  /// Runs on the window's thread, unless the task has been stopped by then.
  using Sequel = std::function<void()>;
  using Work = std::function<Sequel(const std::stop_token& stop)>;

  ~Tasks() override;

  /// Returns what stops it. A task that was stopped reports nothing.
  std::stop_source start(Work work, std::function<void(const QString& message)> on_failure = {});
  /// For a task's thread: has `report` run on the window's.
  void post(const std::stop_token& stop, Sequel report);
  /// Lets go of something whose destructor may wait, such as a track or a long spool file.
  void dispose(std::shared_ptr<const void> object);

 private:
  std::list<std::jthread> threads_;
};

}  // namespace unbraid
