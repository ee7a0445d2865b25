#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/base/index.h"

namespace unbraid {

/// Most urgent first.
enum class Priority { playhead, open_song, queue };

/// Runs task number `task`. No two tasks of one loop run at once with the same `slot`, in [0, threads).
using Task = FunctionRef<void(Index task, int slot)>;

/// Shares its threads between parallel loops, task by task, so an urgent loop overtakes a long one.
class ThreadPool {
 public:
  /// `threads` counts the caller of a loop, which works too. Each new thread first calls `on_start`.
  explicit ThreadPool(int threads, const std::function<void()>& on_start = {});
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Runs tasks [0, count) and rethrows the first failure. Any thread may call it, even from a task.
  void run(Index count, Priority priority, Task task);

 private:
  struct Loop;

  void help(int slot);
  void run_next_task(Loop& loop, int slot, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> waiting_;  // loops with tasks not yet started, by priority and then by age
  bool closing_ = false;
  std::vector<std::jthread> helpers_;
};

/// What a job needs in order to compute: threads, its rank among other jobs, and a way to be cancelled.
struct Workers {
  ThreadPool* pool = nullptr;  // none: everything runs on the calling thread
  Priority priority = Priority::queue;
  std::stop_token stop;

  int threads() const { return pool != nullptr ? pool->threads() : 1; }

  /// Runs tasks [0, count) with denormals flushed. Throws between tasks once a stop is requested.
  void for_each(Index count, Task task) const;
};

}  // namespace unbraid
