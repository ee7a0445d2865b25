#include "dsp/base/thread_pool.h"

#include <algorithm>
#include <exception>

#include "dsp/base/denormals.h"
#include "dsp/base/error.h"
#include "dsp/base/loop_diversion.h"

namespace unbraid {
namespace {

const FunctionRef<void(Index, Task)>* loop_runner = nullptr;

}  // namespace

void divert_loops(const FunctionRef<void(Index, Task)>* runner) {
  loop_runner = runner;
}

struct ThreadPool::Loop {
  Task task;
  Index count;
  Priority priority;
  Index started = 0;
  Index finished = 0;
  std::exception_ptr failure;
};

ThreadPool::ThreadPool(int threads, const std::function<void()>& on_start) {
  for (int slot = 1; slot < threads; ++slot) {
    try {
      helpers_.emplace_back([this, slot, on_start] {
        if (on_start) on_start();
        help(slot);
      });
    } catch (const std::system_error&) {
      break;  // the system allows no more threads, and fewer give the same result
    }
  }
}

ThreadPool::~ThreadPool() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void ThreadPool::run(Index count, Priority priority, Task task) {
  if (count <= 0) return;
  if (loop_runner != nullptr) return (*loop_runner)(count, task);
  Loop loop{task, count, priority};
  std::unique_lock lock(mutex_);
  waiting_.insert(std::ranges::upper_bound(waiting_, priority, {}, &Loop::priority), &loop);
  if (count > 1) changed_.notify_all();
  while (loop.finished < count) {
    if (loop.started < count && waiting_.front()->priority == priority) {
      run_next_task(loop, 0, lock);
    } else {
      changed_.wait(lock);
    }
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::help(int slot) {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (waiting_.empty()) {
      changed_.wait(lock);
    } else {
      run_next_task(*waiting_.front(), slot, lock);
    }
  }
}

void ThreadPool::run_next_task(Loop& loop, int slot, std::unique_lock<std::mutex>& lock) {
  const Index task = loop.started++;
  if (loop.started == loop.count) std::erase(waiting_, &loop);
  if (!loop.failure) {
    std::exception_ptr failure;
    lock.unlock();
    try {
      loop.task(task, slot);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!loop.failure) loop.failure = failure;
  }
  if (++loop.finished == loop.count) changed_.notify_all();
}

void Workers::for_each(Index count, Task task) const {
  const auto guarded = [&](Index index, int slot) {
    throw_if_stopped(stop);
    const FlushDenormals flush;
    task(index, slot);
  };
  if (pool != nullptr) {
    pool->run(count, priority, guarded);
  } else {
    for (Index index = 0; index < count; ++index) guarded(index, 0);
  }
}

}  // namespace unbraid
