#include "dsp/render/limiter.h"

#include <gtest/gtest.h>

#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kLimiterRate = 48000;

TEST(Limiter, ChangesNoBitAwayFromAPeak) {
  AudioBuffer audio = noise(2, kLimiterRate);
  audio[1][10000] = 4;
  BufferSource source(audio, kLimiterRate);
  const AudioBuffer limited = LimitedSource(source, 1, 1).read_all();
  EXPECT_EQ(limited[1][10000], 1);
  EXPECT_EQ(limited[0][10000], audio[0][10000] / 4);
  for (const auto& [start, frames] : {std::pair{0, 9700}, {28000, 20000}})
    EXPECT_EQ(
        max_difference(audio.view().frame_range(start, frames), limited.view().frame_range(start, frames)),
        0);
}

TEST(Limiter, TurnsALoudBassNoteDownWithoutDistortingIt) {
  BufferSource source(tone(1, kLimiterRate, 40, kLimiterRate), kLimiterRate);
  const AudioBuffer limited = LimitedSource(source, 8, 0.9F).read_all();
  EXPECT_LE(peak(limited), 0.9F);
  EXPECT_GT(
      agreement_db(tone(1, kLimiterRate, 40, kLimiterRate, 0.9F)[0].subspan(1000), limited[0].subspan(1000)),
      80);
}

TEST(Limiter, GivesBothChannelsOneGainHoweverItIsRead) {
  const AudioBuffer audio = noise(2, 20000, 3, 1);
  BufferSource source(audio, kLimiterRate);
  LimitedSource limited(source, 1, 1);
  const AudioBuffer whole = limited.read_all();
  EXPECT_LE(peak(whole), 1);
  // A peak that was merely cut would break the ratio of the channels.
  for (Frame frame = 0; frame < whole.frames(); ++frame)
    ASSERT_NEAR(whole[0][frame] * audio[1][frame], whole[1][frame] * audio[0][frame], 1e-5) << frame;
  AudioBuffer part(2, 77);
  for (const Frame start : {9000, 100, 177}) {
    limited.read(start, part);
    EXPECT_EQ(max_difference(whole.view().frame_range(start, 77), part), 0);
  }
}

}  // namespace
}  // namespace unbraid::test
