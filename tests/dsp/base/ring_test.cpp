#include "dsp/base/ring.h"

#include <gtest/gtest.h>

#include <array>
#include <thread>

namespace unbraid {

TEST(Ring, TakesAndGivesAllOrNothing) {
  Ring<int> ring(4);
  std::array<int, 3> items{1, 2, 3};
  EXPECT_FALSE(ring.pop(items));
  EXPECT_TRUE(ring.push(items));
  EXPECT_FALSE(ring.push(items));
  ring.skip(2);
  EXPECT_TRUE(ring.push(items));
  EXPECT_TRUE(ring.pop(items));
  EXPECT_EQ(items, (std::array{3, 1, 2}));
}

TEST(Ring, KeepsOrderAcrossThreads) {
  constexpr int kCount = 3000;
  Ring<int> ring(700);
  const std::jthread writer([&] {
    for (int next = 0; next < kCount; next += 3) {
      while (!ring.push(std::array{next, next + 1, next + 2})) std::this_thread::yield();
    }
  });
  for (int next = 0; next < kCount; next += 2) {
    std::array<int, 2> items{};
    while (!ring.pop(items)) std::this_thread::yield();
    EXPECT_EQ(items, (std::array{next, next + 1}));
  }
}

}  // namespace unbraid
