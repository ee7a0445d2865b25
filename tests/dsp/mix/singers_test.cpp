#include "dsp/mix/singers.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/errors.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kSingersRate = 8000;

Singers duet() {
  return {{{"Ann"}, {"Bo"}}, {{{1000, 9000}, 0}, {{17000, 25000}, 1}, {{25000, 30000}, 0}}};
}

TEST(Singers, AssigningCutsAndJoinsTurns) {
  Singers singers = duet();
  singers.assign({5000, 17000}, 1);
  EXPECT_EQ(singers.turns, (std::vector<Turn>{{{1000, 5000}, 0}, {{5000, 25000}, 1}, {{25000, 30000}, 0}}));
  singers.assign({0, 40000}, 1);
  EXPECT_EQ(singers, (Singers{{{"Bo"}}, {{{0, 40000}, 0}}}));
}

TEST(Singers, MergingDropsTheOneWhoLeaves) {
  Singers singers = duet();
  singers.merge(0, 1);
  EXPECT_EQ(singers, (Singers{{{"Bo"}}, {{{1000, 9000}, 0}, {{17000, 30000}, 0}}}));
}

TEST(Singers, AMutedOneIsSilentAndTheOtherUntouched) {
  const AudioBuffer vocals = noise(2, 32000);
  AudioBuffer ann = vocals;
  duet().only(0).apply(kSingersRate, 0, ann);
  EXPECT_EQ(max_difference(vocals.view().frame_range(0, 14000), ann.view().frame_range(0, 14000)), 0);
  EXPECT_EQ(peak(ann.view().frame_range(15000, 9900)), 0);
  EXPECT_EQ(max_difference(vocals.view().frame_range(25100, 6900), ann.view().frame_range(25100, 6900)), 0);
}

TEST(Singers, AnyEditsLeaveSharesThatSumToTheStemHoweverItIsRead) {
  std::mt19937 random(5);
  const auto below = [&](Frame limit) { return std::uniform_int_distribution<Frame>(0, limit - 1)(random); };
  const AudioBuffer vocals = noise(1, 32000);
  Singers singers = duet();
  for (int round = 0; round < 40; ++round) {
    const Frame start = below(31000);
    singers.people.push_back({singers.unused_name()});
    singers.assign({start, start + 1 + below(round % 2 == 0 ? 50 : 9000)},
                   static_cast<int>(below(std::ssize(singers.people))));
    singers.validate();
    AudioBuffer sum(1, vocals.frames());
    for (int singer = 0; singer < std::ssize(singers.people); ++singer) {
      AudioBuffer share = vocals;
      const Frame cut = start + below(100);
      singers.only(singer).apply(kSingersRate, 0, share.view().frame_range(0, cut));
      singers.only(singer).apply(kSingersRate, cut, share.view().frame_range(cut, share.frames() - cut));
      AudioBuffer at_once = vocals;
      singers.only(singer).apply(kSingersRate, 0, at_once);
      ASSERT_EQ(max_difference(at_once, share), 0);
      add(share, sum);
    }
    ASSERT_LT(max_difference(vocals, sum), 1e-6) << "round " << round;
  }
}

TEST(Singers, OverlappingAndOrphanedTurnsAreRefused) {
  Singers singers = duet();
  singers.turns[1].range.start = 8000;
  EXPECT_THAT([&] { singers.validate(); }, fails_with("8000", "out of order"));
  singers.people.pop_back();
  EXPECT_THAT([&] { singers.validate(); }, fails_with("not listed"));
}

}  // namespace
}  // namespace unbraid::test
