#include "dsp/base/thread_pool.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>

#include "tests/support/errors.h"
#include "tests/support/eventually.h"

namespace unbraid {

TEST(ThreadPool, RunsEachTaskOnceWithASlotOfItsOwn) {
  ThreadPool pool(4);
  std::vector<int> runs(1000);
  std::array<std::atomic<bool>, 4> busy{};
  pool.run(std::ssize(runs), Priority::queue, [&](Index task, int slot) {
    EXPECT_FALSE(busy.at(slot).exchange(true));
    ++runs[task];
    busy.at(slot) = false;
  });
  EXPECT_THAT(runs, testing::Each(1));
}

TEST(ThreadPool, RunsLoopsInsideLoops) {
  ThreadPool pool(3);
  std::atomic<int> runs = 0;
  pool.run(5, Priority::queue,
           [&](Index, int) { pool.run(7, Priority::queue, [&](Index, int) { ++runs; }); });
  EXPECT_EQ(runs, 35);
}

TEST(ThreadPool, RethrowsAFailureAndStaysUsable) {
  ThreadPool pool(2);
  const auto failing = [](Index task, int) {
    if (task == 3) throw Error("third");
  };
  EXPECT_THAT([&] { pool.run(50, Priority::queue, failing); }, test::fails_with("third"));
  EXPECT_NO_THROW(pool.run(3, Priority::queue, failing));
}

TEST(ThreadPool, AnUrgentLoopOvertakesALongOne) {
  ThreadPool pool(1);
  // Not std::latch, which in MinGW's libstdc++ 12 can miss its wake-up.
  std::atomic<bool> urgent_started = false;
  std::atomic<int> slow_runs = 0;
  const std::jthread slow([&] {
    pool.run(100, Priority::queue, [&](Index task, int) {
      ++slow_runs;
      if (task > 0) return;
      EXPECT_TRUE(test::eventually([&] { return urgent_started.load(); }));
    });
  });
  ASSERT_TRUE(test::eventually([&] { return slow_runs > 0; }));
  pool.run(20, Priority::playhead, [&](Index task, int) {
    if (task == 0) urgent_started = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_TRUE(task == 19 || slow_runs == 1);
  });
}

TEST(Workers, StopBetweenTasks) {
  std::stop_source stop;
  int runs = 0;
  const auto task = [&](Index, int) {
    if (++runs == 3) stop.request_stop();
  };
  EXPECT_THAT([&] { Workers{.stop = stop.get_token()}.for_each(10, task); }, test::fails_with("cancelled"));
  EXPECT_EQ(runs, 3);
}

}  // namespace unbraid
