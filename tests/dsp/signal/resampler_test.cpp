#include "dsp/signal/resampler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "dsp/signal/audio_queue.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

TEST(Resampler, APromptOneKeepsToItsLag) {
  const std::vector<float> in(32);
  std::vector<float> out(1 << 14);
  for (const int rate : {22050, 22051, 24000, 29400, 32000, 44056, 48000, 64000, 88200, 96000, 192000}) {
    for (const auto& [from, to] : {std::pair(rate, 44100), std::pair(44100, rate)}) {
      Resampler resampler(from, to, Resampler::Filter::prompt);
      double lag = 0;
      double worst = 0;
      for (Index given = 0; given < from; given += std::ssize(in)) {
        lag += static_cast<double>(in.size()) / from - static_cast<double>(resampler.process(in, out)) / to;
        worst = std::max(worst, lag);
      }
      EXPECT_LE(worst, Resampler::prompt_lag_seconds(from, to)) << from << " to " << to;
    }
  }
}

TEST(AudioQueue, GivesBackWhatItWasGivenInOrder) {
  const AudioBuffer audio = noise(2, 20000);
  std::mt19937 random(1);
  AudioQueue queue(2);
  for (Frame added = 0, taken = 0; taken < audio.frames();) {
    const Frame more = std::min<Frame>(random() % 300, audio.frames() - added);
    queue.append(audio.view().frame_range(added, more));
    added += more;
    ASSERT_EQ(max_difference(queue.view(), audio.view().frame_range(taken, added - taken)), 0);
    const Frame fewer = std::min<Frame>(random() % 300, queue.frames());
    queue.drop(fewer);
    taken += fewer;
  }
}

}  // namespace
}  // namespace unbraid::test
