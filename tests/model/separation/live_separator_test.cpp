#include "model/separation/live_separator.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/causal_model.h"
#include "tests/support/errors.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

std::shared_ptr<const Network> quarter_and_rest() {
  return std::make_shared<CausalGainNetwork>(std::vector<std::string>{"a", "b"}, std::vector{0.25F, 0.75F});
}

/// Pushes in pieces of up to `longest`, and checks the latency after each.
AudioBuffer separate_live(const AudioBuffer& mix, int rate, unsigned longest) {
  LiveSeparator separator(quarter_and_rest(), rate, mix.channels());
  AudioQueue padded(mix.channels());
  padded.append(mix);
  silence(padded.extend(separator.latency()));
  AudioQueue stems(2 * mix.channels());
  std::mt19937 random(longest);
  for (Frame pushed = 0; pushed < padded.frames();) {
    const Frame count = std::min<Frame>(random() % longest, padded.frames() - pushed);
    separator.push(padded.view().frame_range(pushed, count));
    pushed += count;
    separator.pull(stems.extend(separator.available()));
    EXPECT_GE(stems.frames(), pushed - separator.latency());
  }
  return AudioBuffer(stems.view().frame_range(0, mix.frames()));
}

class LiveSeparatorAt : public testing::TestWithParam<int> {};

TEST_P(LiveSeparatorAt, StemsLineUpWithTheInput) {
  const int rate = GetParam();
  for (const int channels : {1, 2}) {
    const AudioBuffer mix = tone(channels, rate / 2, 997, rate);
    const AudioBuffer stems = separate_live(mix, rate, 700);
    AudioBuffer expected = mix;
    scale(expected, 0.25F);
    // The tone's sudden ends are not within the model's band.
    const Frame edge = rate / 20;
    EXPECT_GT(agreement_db(expected.view().frame_range(edge, 8 * edge),
                           stems.view().channel_range(0, channels).frame_range(edge, 8 * edge)),
              80);
  }
}

TEST_P(LiveSeparatorAt, StemsSumToTheInputHoweverItIsCut) {
  const AudioBuffer mix = noise(2, GetParam() / 2);
  const AudioBuffer stems = separate_live(mix, GetParam(), 40);
  EXPECT_LT(max_difference(sum_of_stems(stems, 2), mix), 1e-6);
  EXPECT_EQ(max_difference(stems, separate_live(mix, GetParam(), 9000)), 0);
}

INSTANTIATE_TEST_SUITE_P(Rates, LiveSeparatorAt, testing::Values(22050, 32000, 44100, 48000, 192000));

TEST(LiveSeparator, RefusesANetworkThatIsNotCausal) {
  const auto network = std::make_shared<GainNetwork>(std::vector<std::string>{"a"}, std::vector{1.0F});
  EXPECT_THAT([&] { LiveSeparator(network, 44100, 2); }, fails_with("cannot run live"));
}

}  // namespace
}  // namespace unbraid::test
