#include "dsp/mix/edited_stems.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kEditRate = 44100;
constexpr Frame kEditFrames = 40000;
const std::vector<std::string> kTwoStems{"a", "b"};

AudioBuffer edited(const AudioBuffer& stems, const std::vector<Edit>& edits) {
  BufferSource source(stems, kEditRate);
  return EditedStems(source, kTwoStems, edits).read_all();
}

/// Two mono stems, each the sum of some (hertz, amplitude) tones.
AudioBuffer tones(const std::vector<std::pair<double, float>>& a,
                  const std::vector<std::pair<double, float>>& b) {
  AudioBuffer stems(2, kEditFrames);
  for (const int stem : {0, 1}) {
    for (const auto& [hertz, amplitude] : stem == 0 ? a : b)
      add(tone(1, kEditFrames, hertz, kEditRate, amplitude), stems.view().channel_range(stem, 1));
  }
  return stems;
}

ConstAudioView middle(const AudioBuffer& audio) {
  return audio.view().frame_range(15000, 10000);
}

TEST(EditedStems, SilenceIsExactInsideAndChangesNothingOutside) {
  const AudioBuffer stems = noise(4, kEditFrames);
  const AudioBuffer result = edited(stems, {{Edit::Kind::silence, {"b", {10000, 30000}}}});
  EXPECT_EQ(peak(middle(result).channel_range(2, 2)), 0);
  EXPECT_EQ(max_difference(stems.view().channel_range(0, 2), result.view().channel_range(0, 2)), 0);
  for (const Frame start : {0, 30000})
    EXPECT_EQ(max_difference(stems.view().frame_range(start, 10000), result.view().frame_range(start, 10000)),
              0);
  EXPECT_NEAR(result[2][10001], stems[2][10001], 1e-4) << "the edge is soft";
}

TEST(EditedStems, GainsAndFades) {
  const AudioBuffer stems = noise(2, kEditFrames);
  const auto gain_at = [&](Edit::Kind kind, Frame frame) {
    return edited(stems, {{kind, {"a", {0, kEditFrames}}, 6}})[0][frame] / stems[0][frame];
  };
  EXPECT_NEAR(gain_at(Edit::Kind::gain, 0), 1.995, 1e-3);
  EXPECT_EQ(gain_at(Edit::Kind::fade_in, 0), 0);
  EXPECT_NEAR(gain_at(Edit::Kind::fade_in, kEditFrames / 2), 0.5, 1e-4);
  EXPECT_NEAR(gain_at(Edit::Kind::fade_out, kEditFrames - 1), 0, 1e-4);
}

TEST(EditedStems, MovesAShareOfABand) {
  const Edit move{Edit::Kind::move, {"a", {10000, 30000}, Band{2000, 4000}}, 0, "b", 0.75F};
  const AudioBuffer result = edited(tones({{440, 0.4F}, {3000, 0.4F}}, {}), {move});
  EXPECT_GT(agreement_db(middle(tones({{440, 0.4F}, {3000, 0.1F}}, {{3000, 0.3F}})), middle(result)), 80);
}

TEST(EditedStems, BleedOnlyTakesWhatTheTargetDominates) {
  const Edit move{Edit::Kind::move, {"a", {10000, 30000}}, 0, "b", 1, true};
  const AudioBuffer result = edited(tones({{440, 0.4F}, {3000, 0.05F}}, {{3000, 0.4F}}), {move});
  EXPECT_GT(agreement_db(middle(tones({{440, 0.4F}}, {{3000, 0.45F}})), middle(result)), 60);
}

TEST(EditedStems, IsolatingLeavesOnlyTheBand) {
  const Arrangement heard = isolate({}, {"a", {15000, 25000}, Band{2000, 4000}}, kTwoStems);
  const AudioBuffer result = edited(tones({{440, 0.3F}, {3000, 0.3F}, {9000, 0.3F}}, {}), heard.edits);
  EXPECT_GT(agreement_db(middle(tones({{3000, 0.3F}}, {})), middle(result)), 80);
  EXPECT_TRUE(heard.strip("a").solo);
}

TEST(EditedStems, PassesOverStemsThatTheModelLacks) {
  const AudioBuffer stems = noise(2, 1000);
  const std::vector<Edit> edits{{Edit::Kind::silence, {"piano", {0, 1000}}},
                                {Edit::Kind::move, {"a", {0, 1000}}, 0, "piano"}};
  EXPECT_EQ(max_difference(stems, edited(stems, edits)), 0);
}

TEST(EditedStems, RandomMovesKeepTheSumAndDoNotDependOnTheReads) {
  const AudioBuffer stems = noise(4, kEditFrames);
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](Frame limit) { return static_cast<Frame>(random() % limit); };
    std::vector<Edit> edits;
    for (int count = 0; count < 6; ++count) {
      const Frame from = below(2);
      const Frame start = below(3) == 0 ? 0 : below(kEditFrames);
      const auto band = below(2) == 0 ? std::optional(Band{300, 400.0 + below(30000)}) : std::nullopt;
      edits.push_back({Edit::Kind::move,
                       {kTwoStems[from], {start, start + 1 + below(20000)}, band},
                       0,
                       kTwoStems[1 - from],
                       0.8F,
                       below(3) == 0});
    }
    const AudioBuffer whole = edited(stems, edits);
    EXPECT_GT(max_difference(stems, whole), 0.01) << seed;
    EXPECT_LT(max_difference(sum_of_stems(stems, 2), sum_of_stems(whole, 2)), 1e-6) << seed;

    BufferSource source(stems, kEditRate);
    EditedStems cut(source, kTwoStems, edits);
    AudioBuffer pieces(4, kEditFrames);
    for (Frame end = kEditFrames; end > 0;) {
      const Frame count = std::min(end, 1 + below(5000));
      end -= count;
      cut.read(end, pieces.view().frame_range(end, count));
    }
    EXPECT_EQ(max_difference(whole, pieces), 0) << seed;
  }
}

/// Silence that counts how much of it is read.
struct CountedStems final : AudioSource {
  AudioShape shape() const override { return {kEditRate, 2, kEditFrames}; }
  void read_inside(Frame /*start*/, AudioView out) override {
    silence(out);
    frames_read += out.frames();
  }

  Frame frames_read = 0;
};

/// Boxes and time ranges in turn, so that each box is a pass of its own.
std::vector<Edit> alternating_edits(int count) {
  std::mt19937 random(5);
  std::vector<Edit> edits;
  for (int index = 0; index < count; ++index) {
    const Frame start = static_cast<Frame>(random() % kEditFrames) - 2000;
    edits.push_back({Edit::Kind::gain, {"a", {start, start + 1 + static_cast<Frame>(random() % 15000)}}, -2});
    if (index % 2 == 0) edits.back().selection.band = Band{200, 4000};
  }
  return edits;
}

TEST(EditedStems, ReadingInOrderReadsEachFrameOnceHoweverManyPassesThereAre) {
  CountedStems stems;
  EditedStems result(stems, kTwoStems, alternating_edits(60));
  AudioBuffer block(2, 1000);
  for (Frame start = 0; start < kEditFrames; start += block.frames()) result.read(start, block);
  EXPECT_EQ(stems.frames_read, kEditFrames);
}

TEST(EditedStems, ManyPassesEqualOneEditAfterAnotherHoweverTheyAreRead) {
  const std::vector<Edit> edits = alternating_edits(20);
  const AudioBuffer stems = noise(2, kEditFrames);
  AudioBuffer expected = stems;
  for (const Edit& edit : edits) expected = edited(expected, {edit});
  BufferSource source(stems, kEditRate);
  EditedStems result(source, kTwoStems, edits);
  std::mt19937 random(6);
  for (Frame start = 0, reads = 0; reads < 60; ++reads) {
    if (reads % 15 == 14 || start == kEditFrames) start = static_cast<Frame>(random() % kEditFrames);
    AudioBuffer block(2, std::min(1 + static_cast<Frame>(random() % 5000), kEditFrames - start));
    result.read(start, block);
    ASSERT_EQ(max_difference(block, expected.view().frame_range(start, block.frames())), 0) << start;
    start += block.frames();
  }
}

}  // namespace
}  // namespace unbraid::test
