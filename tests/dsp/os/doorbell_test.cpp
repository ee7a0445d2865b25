#include "dsp/os/doorbell.h"

#include <gtest/gtest.h>

#include <thread>

namespace unbraid::test {
namespace {

// The callback wakes the thread that destroys it, and its destructor must wait for it to return. A fault
// hangs.
TEST(StopCallback, NeverMissesItsEnd) {
  constexpr int kRounds = 1000;
  int stopped = 0;
  for (int round = 0; round < kRounds; ++round) {
    Doorbell started;
    Doorbell bell;
    const std::jthread worker([&](const std::stop_token& stop) {
      const std::stop_callback wake(stop, [&] { bell.ring(); });
      started.ring();
      bell.wait(std::chrono::hours(1));
      stopped += stop.stop_requested() ? 1 : 0;
    });
    started.wait(std::chrono::hours(1));
  }
  EXPECT_EQ(stopped, kRounds);
}

TEST(Doorbell, LosesNoRing) {
  constexpr std::chrono::hours kNever(1);
  Doorbell there;
  Doorbell back;
  int turns = 0;
  const std::jthread other([&] {
    for (int round = 0; round < 200; ++round) {
      there.wait(kNever);
      ++turns;
      back.ring();
    }
  });
  for (int round = 0; round < 200; ++round) {
    there.ring();
    back.wait(kNever);
    ASSERT_EQ(turns, round + 1);
  }
}

TEST(Doorbell, CountsUnansweredRingsAsOne) {
  constexpr std::chrono::milliseconds kLimit(20);
  Doorbell bell;
  bell.ring();
  bell.ring();
  bell.wait(kLimit);
  const auto start = std::chrono::steady_clock::now();
  bell.wait(kLimit);
  EXPECT_GE(std::chrono::steady_clock::now() - start, kLimit);
}

}  // namespace
}  // namespace unbraid::test
