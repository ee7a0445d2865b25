#include <cmath>
#include <mutex>
#include <random>

#include "tests/app/plugin/core/host.h"
#include "tests/support/realtime_guard.h"

namespace unbraid::test {
namespace {

using Live = PluginTest;

constexpr Frame kLatency = 16383;

/// A tone that starts gently, so that any step in what is made of it is a click.
AudioBuffer slow_tone(Frame frames) {
  return tone(2, frames, 100, 44100);
}
/// Its own largest step is 0.0071, and a fade of 10 ms adds up to 0.0011.
constexpr float kSmooth = 0.009F;

TEST(RealtimeGuard, SeesAnAllocationAndALock) {
  if (!RealtimeGuard::works()) GTEST_SKIP() << "needs a build without a sanitizer";
  std::mutex mutex;
  const RealtimeGuard guard;
  const AudioBuffer allocated(1, 100);
  const long after_allocation = guard.violations();
  const std::lock_guard lock(mutex);
  const long after_lock = guard.violations();
  EXPECT_GT(after_allocation, 0);
  EXPECT_GT(after_lock, after_allocation);
}

class LiveAt : public PluginTest, public testing::WithParamInterface<int> {};

TEST_P(LiveAt, IsOnTimeWithBlocksOfAnySizeUpTo50Ms) {
  const int rate = GetParam();
  Host host(models_.finder(), Mode::live, {rate, 2});
  const Frame latency = host.engine().latency();
  EXPECT_LE(latency, rate == 44100 ? kLatency : rate * 2 / 5);
  std::mt19937 random(1);
  host.block_frames = [&] { return std::array<Frame, 5>{0, 1, 37, rate / 20, rate / 20}[random() % 5]; };
  const AudioBuffer input = noise(2, rate);
  const Played played = host.play(padded(input, latency));
  EXPECT_EQ(peak(played.remix.view().frame_range(0, latency)), 0);
  EXPECT_LT(max_difference(from_frame(played.remix, latency), input), kNull);
  EXPECT_EQ(host.engine().signal_path()->live().late_slices(), 0);
}

INSTANTIATE_TEST_SUITE_P(Rates, LiveAt, testing::Values(22050, 24000, 32000, 44100, 48000, 96000, 192000));

TEST_F(Live, LoadsNoModelUntilItHearsAudio) {
  Host host(models_.finder());
  host.engine().restore(host.engine().save({}));
  host.notice();
  EXPECT_EQ(models_.loads, 0);
  host.bounce(noise(2, 2 * kLatency));
  EXPECT_EQ(models_.loads, 1);
}

TEST_F(Live, GainMuteAndSoloActOnTheBuses) {
  Host host(models_.finder());
  const AudioBuffer input = noise(2, 9000);
  const auto bounce = [&] { return host.bounce(padded(input, kLatency)); };
  host.controls.strips[kVocals].mute = true;
  EXPECT_LT(max_difference(from_frame(bounce().remix, kLatency), scaled(input, 0.6F)), kNull);
  host.controls.strips[1] = {.gain_db = -20, .solo = true};
  const Played played = bounce();
  EXPECT_LT(max_difference(from_frame(played.remix, kLatency), scaled(input, 0.02F)), kNull);
  EXPECT_EQ(max_difference(played.stems.view().channel_range(2, 2), played.remix), 0);
}

TEST_F(Live, AMonoTrackComesOutOnBothSides) {
  Host host(models_.finder(), Mode::live, {44100, 1});
  host.controls.strips[kVocals].solo = true;
  const AudioBuffer input = noise(1, 9000);
  const Played played = host.bounce(padded(input, kLatency));
  for (const int side : {0, 1}) {
    EXPECT_LT(max_difference(from_frame(played.remix, kLatency).channel_range(side, 1), scaled(input, 0.4F)),
              kNull);
  }
}

TEST_F(Live, AutomationLandsOnTheAudioThatItWasDrawnOver) {
  constexpr Frame kMuteAt = 20480;
  for (const bool by_hand : {false, true}) {
    Host host(models_.finder());
    const AudioBuffer input = slow_tone(3 * kMuteAt);
    host.play(input.view().frame_range(0, kMuteAt));
    host.controls.strips[kVocals].mute = true;
    host.controls.by_hand = by_hand;
    const Played played = host.play(from_frame(input, kMuteAt), kMuteAt);
    const ConstAudioView vocals = played.stems.view().channel_range(2 * kVocals, 2);
    const Frame heard_at = by_hand ? 0 : kLatency;
    if (!by_hand) {
      EXPECT_NEAR(peak(vocals.frame_range(heard_at - 441, 441)), 0.2, 1e-3);
    }
    EXPECT_EQ(peak(from_frame(vocals, heard_at + 882 + kSliceFrames)), 0);
    EXPECT_LT(largest_step(played.remix), kSmooth);
  }
}

TEST_F(Live, ALateWorkerFadesToDryAndBackWithoutAClickOrDrift) {
  // The short stall is caught up with; the long one overflows the queue.
  for (const Frame stall : {Frame{20000}, Frame{90000}}) {
    Host host(models_.finder());
    host.controls.strips[kVocals].mute = true;
    const AudioBuffer input = slow_tone(30000 + stall + 140000);
    AudioQueue output(2);
    output.append(host.play(input.view().frame_range(0, 30000)).remix);

    models_.builtin->chunked.held = true;
    host.waits_for_workers = false;
    output.append(host.play(input.view().frame_range(30000, stall), 30000).remix);
    const Frame dry_at = output.frames() - 1000;
    EXPECT_THAT(host.notice(), testing::HasSubstr("dry"));

    models_.builtin->chunked.held = false;
    host.waits_for_workers = true;
    output.append(host.play(from_frame(input, 30000 + stall), 30000 + stall).remix);
    const Frame wet_at = output.frames() - 1000;
    EXPECT_THAT(host.notice(), testing::HasSubstr("preview quality"));

    const auto delayed = [&](Frame at) { return input.view().frame_range(at - kLatency, 1000); };
    EXPECT_EQ(max_difference(output.view().frame_range(dry_at, 1000), delayed(dry_at)), 0);
    EXPECT_LT(max_difference(output.view().frame_range(wet_at, 1000), scaled(delayed(wet_at), 0.6F)), kNull);
    EXPECT_LT(largest_step(output.view()), kSmooth);
  }
}

TEST_F(Live, BypassFadesToTheInputAtTheSameLatency) {
  Host host(models_.finder());
  host.controls.strips[kVocals].solo = true;
  const AudioBuffer input = slow_tone(40000);
  AudioQueue output(2);
  output.append(host.play(input.view().frame_range(0, 30100)).remix);
  host.controls.bypassed = true;
  output.append(host.play(from_frame(input, 30100), 30100).remix);
  EXPECT_EQ(
      max_difference(from_frame(output.view(), 31000), input.view().frame_range(31000 - kLatency, 9000)), 0);
  EXPECT_LT(largest_step(output.view()), kSmooth);
}

TEST_F(Live, FollowsAChangeOfRate) {
  Host host(models_.finder());
  host.play(noise(2, 5000));
  host.prepare({96000, 2});
  EXPECT_EQ(host.engine().latency(), 38400);
  const AudioBuffer input = noise(2, 20000, 2);
  EXPECT_LT(max_difference(from_frame(host.play(padded(input, 38400)).remix, 38400), input), kNull);
}

TEST_F(Live, AnUnsupportedRateIsOnlyDelayed) {
  Host host(models_.finder(), Mode::live, {8000, 2});
  host.controls.strips[kVocals].mute = true;
  const AudioBuffer input = noise(2, 5000);
  const Frame latency = host.engine().latency();
  EXPECT_EQ(max_difference(from_frame(host.bounce(padded(input, latency)).remix, latency), input), 0);
  EXPECT_THAT(host.notice(), testing::HasSubstr("8000 Hz"));
}

TEST_F(Live, AModelThatFailsGivesDryAudioAndTheReason) {
  Host host([](const std::string& name) {
    return std::make_shared<LazyModel>(name, []() -> Model { throw Error("out of memory"); });
  });
  const AudioBuffer input = noise(2, 5000);
  EXPECT_EQ(max_difference(from_frame(host.bounce(padded(input, kLatency)).remix, kLatency), input), 0);
  EXPECT_EQ(host.notice(), "out of memory");
}

TEST_F(Live, ABounceWithTheRealModelIsTheSameEveryTime) {
  Host host(shared_model, Mode::live, {48000, 2});
  host.controls.strips[kVocals].mute = true;
  AudioBuffer input = noise(2, 40000);
  input[0][100] = NAN;
  const Played first = host.bounce(input);
  host.waits_for_workers = false;
  host.play(noise(2, 7000, 2));
  host.block_frames = [] { return 10007; };
  EXPECT_EQ(max_difference(host.bounce(input).stems, first.stems), 0);
  EXPECT_GT(peak(first.stems.view().channel_range(0, 2)), 0);
}

TEST(Shared, InstancesShareWeightsAndThePool) {
  EXPECT_EQ(shared_model("builtin")->get().networks.at(0).network,
            shared_model("builtin")->get().networks.at(0).network);
  EXPECT_EQ(shared_pool(), shared_pool());
  const std::weak_ptr<ThreadPool> pool = shared_pool();
  EXPECT_TRUE(pool.expired());
}

}  // namespace
}  // namespace unbraid::test
