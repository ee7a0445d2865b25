#include "dsp/mix/mixer.h"

#include <gtest/gtest.h>

#include <cmath>

#include "dsp/mix/presets.h"
#include "tests/support/errors.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kMixerRate = 48000;
const std::vector<std::string> kFourStems{"drums", "bass", "other", "vocals"};

AudioBuffer ones(int channels, Frame frames) {
  AudioBuffer audio(channels, frames);
  for (int channel = 0; channel < channels; ++channel) std::ranges::fill(audio[channel], 1.0F);
  return audio;
}

/// The settled gains of two mono stems, into stereo.
std::vector<float> gains_of(const std::vector<Strip>& strips) {
  Mixer mixer(2, kMixerRate);
  mixer.set(strips);
  mixer.settle();
  AudioBuffer out(4, 1);
  mixer.apply(ones(2, 1), out);
  return {out[0][0], out[1][0], out[2][0], out[3][0]};
}

TEST(Mixer, ChangesNoSampleByDefault) {
  const AudioBuffer stems = noise(8, 1000);
  Mixer mixer(4, kMixerRate);
  AudioBuffer each(8, 1000);
  AudioBuffer sum(2, 1000);
  mixer.apply(stems, each);
  mixer.mix(stems, sum);
  EXPECT_EQ(max_difference(stems, each), 0);
  EXPECT_LT(max_difference(sum_of_stems(stems, 2), sum), 1e-7);
}

TEST(Mixer, MutesSolosAndPans) {
  using testing::ElementsAre;
  EXPECT_THAT(gains_of({{.mute = true}, {}}), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(gains_of({{.mute = true, .solo = true}, {}}), ElementsAre(1, 1, 0, 0));
  EXPECT_THAT(gains_of({{.pan = -1}, {.gain_db = kMinGainDb}}), ElementsAre(1, 0, 0, 0));
  EXPECT_NEAR(gains_of({{.gain_db = -6}, {}})[0], 0.5012, 1e-4);
}

TEST(Mixer, RampsWithoutAStepHoweverTheCallsAreCut) {
  const auto run = [](Frame piece) {
    Mixer mixer(1, kMixerRate);
    AudioBuffer audio = ones(1, 2400);
    for (Frame start = 0; start < audio.frames(); start += piece) {
      mixer.set(std::vector<Strip>{{.mute = start < 600}});
      mixer.apply(audio.view().frame_range(start, piece), audio.view().frame_range(start, piece));
    }
    return audio;
  };
  const AudioBuffer audio = run(600);
  EXPECT_EQ(max_difference(audio, run(3)), 0);
  for (Frame frame = 1; frame < audio.frames(); ++frame)
    ASSERT_LT(std::abs(audio[0][frame] - audio[0][frame - 1]), 0.0011F);
  EXPECT_NEAR(audio[0][599], 0.375, 1e-5);
  EXPECT_EQ(audio[0].back(), 1);
}

TEST(Mixer, MetersHoldThePeakUntilItIsTaken) {
  Mixer mixer(2, kMixerRate);
  mixer.set(std::vector<Strip>{{}, {.mute = true}});
  mixer.settle();
  AudioBuffer out(1, 8);
  mixer.mix(ones(2, 8), out);
  mixer.mix(AudioBuffer(2, 8), out);
  EXPECT_EQ(mixer.take_peak(0), 1);
  EXPECT_EQ(mixer.take_peak(0), 0);
  EXPECT_EQ(mixer.take_peak(1), 0);
}

TEST(Presets, AreFoundByName) {
  EXPECT_TRUE(parse_mix("Karaoke", kFourStems).strips.at("vocals").mute);
  EXPECT_TRUE(parse_mix("acapella", kFourStems).strips.at("vocals").solo);
  EXPECT_EQ(parse_mix("no-drums", kFourStems).title, "No Drums");
  EXPECT_THAT([] { parse_mix("karaoke", std::vector<std::string>{"a", "b"}); }, fails_with("no-a, no-b"));
}

TEST(Presets, ReadGains) {
  const Strips expected{{"vocals", {.gain_db = -12}}, {"drums", {.gain_db = 3}}, {"bass", {.mute = true}}};
  EXPECT_EQ(parse_mix("vocals=-12, Drums = +3 dB,bass=off", kFourStems).strips, expected);
  EXPECT_THAT([] { parse_mix("piano=1", kFourStems); }, fails_with("piano", "drums, bass"));
  EXPECT_THAT([] { parse_mix("bass=loud", kFourStems); }, fails_with("bass=loud", "gain in dB"));
  EXPECT_THAT([] { parse_mix("bass=99", kFourStems); }, fails_with("at most 24"));
  EXPECT_THAT([] { parse_mix("bass=nan", kFourStems); }, fails_with("gain of bass"));
}

}  // namespace
}  // namespace unbraid::test
