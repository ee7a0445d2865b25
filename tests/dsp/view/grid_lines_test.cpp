#include "dsp/view/grid_lines.h"

#include <gtest/gtest.h>

namespace unbraid::test {
namespace {

constexpr int kGridRate = 1000;
constexpr Frame kGridFrames = 400 * kGridRate;
/// Bars start at 0.7 s, 2.7 s and so on.
const BeatGrid kSteady = BeatGrid::regular(120, 0.7, 4, 400);

TEST(GridLines, AreBeatsWhenThereIsRoomAndOtherwiseBars) {
  const Viewport whole(kGridFrames, 1000);
  const GridLines close(kSteady, kGridRate, whole.showing({0, 10'000}));
  EXPECT_EQ(close.after(700), 1200);
  EXPECT_EQ(close.before(700), 200);
  EXPECT_EQ(close.before(200), 0);
  const GridLines far(kSteady, kGridRate, whole.showing({0, 100'000}));
  EXPECT_EQ(far.after(700), 2700);
  EXPECT_EQ(far.before(2701 + 5), 2700);
  EXPECT_EQ(far.after(kGridFrames - 1), kGridFrames);
}

TEST(GridLines, PullOnlyWhatIsWithinReach) {
  const GridLines lines(kSteady, kGridRate, Viewport(kGridFrames, 1000).showing({0, 10'000}));
  EXPECT_EQ(lines.snapped(1100), 1200);
  EXPECT_EQ(lines.snapped(1200), 1200);
  EXPECT_EQ(lines.snapped(1300), 1200);
  EXPECT_EQ(lines.snapped(1400), 1400);
  EXPECT_EQ(lines.snapped(0), 0);
}

TEST(GridLines, NumberBarsFarEnoughApartToBeRead) {
  std::vector<int> numbers;
  for (const GridLine& line : GridLines(kSteady, kGridRate, Viewport(kGridFrames, 200)).visible()) {
    if (line.numbered) numbers.push_back(line.place.bar);
  }
  EXPECT_EQ(numbers, (std::vector{1, 65, 129, 193}));
}

}  // namespace
}  // namespace unbraid::test
