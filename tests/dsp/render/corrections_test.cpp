#include "dsp/music/corrections.h"

#include <gmock/gmock.h>

#include "dsp/music/bars.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

/// A pick-up of one beat, a bar of four, a bar of two, and the start of another.
const BeatGrid kUneven{{1, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 5, 7}, 4, 60, true};

TEST(Bars, AreCountedThroughAShortBarAndPastBothEnds) {
  for (const auto& [beat, place] :
       {std::pair{-4, BarPlace{-1, 3}}, {0, {0, 3}}, {1, {1, 0}}, {6, {2, 1}}, {7, {3, 0}}, {12, {4, 1}}}) {
    EXPECT_EQ(bar_place(kUneven, beat), place) << beat;
    EXPECT_EQ(first_beat_of(kUneven, place.bar), beat - place.beat) << beat;
  }
}

TEST(Corrections, HalveAndDoubleTheTempoAboutTheFirstBarLine) {
  const BeatGrid halved = with_half_tempo(kUneven);
  EXPECT_THAT(halved.beats, ElementsAre(2, 4, 6, 8));
  EXPECT_THAT(halved.downbeat_times(), ElementsAre(2));
  EXPECT_EQ(halved.bpm, 30);
  EXPECT_EQ(with_half_tempo(halved), halved);
  const BeatGrid doubled = with_double_tempo(kUneven);
  EXPECT_EQ(doubled.beats.size(), 17);
  EXPECT_THAT(doubled.downbeat_times(), ElementsAre(2, 4, 6, 8));
  EXPECT_EQ(doubled.bpm, 120);
}

TEST(Corrections, MoveTheBarLinesAndTheBeats) {
  EXPECT_THAT(with_bar_line_at(kUneven, 4.8, 3).downbeat_times(), ElementsAre(2, 5, 8));
  const BeatGrid earlier = shifted_by(kUneven, -1.5);
  EXPECT_EQ(earlier.beats.front(), 0.5);
  EXPECT_THAT(earlier.downbeat_times(), ElementsAre(0.5, 4.5, 6.5));
}

TEST(Corrections, FitAGridToUnevenTaps) {
  const std::vector taps{10.22, 10.68, 11.18, 11.72};
  const std::optional<BeatGrid> grid = grid_from_taps(taps, {}, 20);
  ASSERT_TRUE(grid);
  EXPECT_NEAR(grid->bpm, 120, 1e-6);
  EXPECT_NEAR(grid->downbeat_times().front(), 0.2, 1e-6);
  EXPECT_FALSE(grid_from_taps(std::span(taps).first(3), {}, 20));
  EXPECT_FALSE(grid_from_taps(std::vector(4, 1.0), {}, 20));
}

TEST(Corrections, KeepTheKnownBeatsThatTapsFallOn) {
  const BeatGrid known = BeatGrid::regular(120, 0, 4, 20);
  const std::optional<BeatGrid> halved = grid_from_taps(std::vector{2.55, 3.48, 4.56, 5.52}, known, 20);
  ASSERT_TRUE(halved);
  EXPECT_EQ(halved->bpm, 60);
  EXPECT_EQ(halved->downbeat_times().front(), 2.5);
}

}  // namespace
}  // namespace unbraid::test
