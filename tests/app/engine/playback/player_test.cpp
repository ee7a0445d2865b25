#include "app/engine/playback/player.h"

#include <gmock/gmock.h>

#include <cmath>

#include "dsp/render/limiter.h"
#include "dsp/render/renderer.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/gain_model.h"
#include "tests/support/realtime_guard.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kRate = 44100;
constexpr Frame kFrames = 3 * kRate;
constexpr double kHertz = 100;
/// The steepest step of the test tone is 0.0071. Two fades of 10 ms add at most 0.0046, and a cut up to 1.
constexpr float kLargestSmoothStep = 0.012F;

float largest_step(std::span<const float> samples) {
  float largest = 0;
  for (std::size_t frame = 1; frame < samples.size(); ++frame)
    largest = std::max(largest, std::abs(samples[frame] - samples[frame - 1]));
  return largest;
}

class PlayerTest : public testing::Test {
 protected:
  void load(AudioBuffer audio, int device_rate = kRate) {
    const auto mix = std::make_shared<BufferSource>(std::move(audio), kRate);
    programme = {mix,
                 std::make_shared<Track>(mix, scan_profile(*mix), cache,
                                         TrackOptions{model_of("good", good), model_of("quick", quick)})};
    if (!good->held) FinalStems(*programme.track).read_all();
    player.set_device_rate(device_rate);
    player.set_programme(programme);
  }

  /// Plays the part of a device that waits for the player, so that a busy machine changes nothing.
  void listen(Frame frames) {
    const std::size_t end = left.size() + frames;
    std::array<float, 333> to_left{};
    std::array<float, 333> to_right{};
    ASSERT_TRUE(eventually([&] {
      for (Frame got = 1; got > 0 && left.size() < end;) {
        const std::size_t count = std::min(to_left.size(), end - left.size());
        const RealtimeGuard guard;
        got = player.fill({to_left.data(), count}, {to_right.data(), count});
        violations += guard.violations();
        left.insert(left.end(), to_left.begin(), to_left.begin() + got);
        right.insert(right.end(), to_right.begin(), to_right.begin() + got);
      }
      return left.size() == end || !player.playing();
    }));
  }

  /// Listens until a change must have been heard, however far ahead the player renders.
  void change(const std::function<void()>& action) {
    action();
    player.set_programme(programme);
    listen(kRate * 7 / 10);
  }

  float level() const { return peak({&left[left.size() - 500], 1, 500, 500}); }

  TemporaryFolder folder;
  StemCache cache{folder.path()};
  std::vector<std::string> names{"drums", "vocals"};
  std::shared_ptr<GainNetwork> good = std::make_shared<GainNetwork>(names, std::vector{0.2F, 0.8F});
  std::shared_ptr<GainNetwork> quick = std::make_shared<GainNetwork>(names, std::vector{0.9F, 0.1F});
  Programme programme;
  Player player;
  std::vector<float> left;
  std::vector<float> right;
  long violations = 0;
};

TEST_F(PlayerTest, PlaysWhatExportWritesAndNeverAllocatesInTheCallback) {
  load(noise(2, kRate));
  const std::vector<Edit> edits{{Edit::Kind::move, {"vocals", {9000, 30000}, Band{500, 3000}}, 0, "drums"}};
  for (const double speed : {1.0, 0.8}) {
    programme.arrangement = {edits, {{"drums", {.gain_db = -7, .pan = 0.4F}}}, speed, speed == 1 ? 0.0 : 3.0};
    FinalStems stems(*programme.track);
    const AudioBuffer exported = Renderer(stems, names, programme.arrangement, RenderOutput::mix).read_all();
    left = right = {};
    player.set_programme(programme);
    player.seek(0);
    player.play();
    listen(2 * kRate);
    EXPECT_FALSE(player.playing());
    EXPECT_EQ(player.position(), kRate);
    ASSERT_GE(std::ssize(left), exported.frames());
    EXPECT_TRUE(std::ranges::equal(exported[0], std::span(left).first(exported.frames()))) << speed;
    EXPECT_TRUE(std::ranges::equal(exported[1], std::span(right).first(exported.frames()))) << speed;
    listen(kRate);  // the rest of the last packet
  }
  EXPECT_EQ(violations, 0);
}

TEST_F(PlayerTest, PlaysTheCountInTheClickAndTheLimiterAsExportWritesThem) {
  load(noise(2, kRate));
  programme.arrangement = {.strips = {{"vocals", {.gain_db = 15}}},
                           .speed = 0.7,
                           .click = {true, -3, 1},
                           .master_db = 2,
                           .grid = BeatGrid::regular(240, 0.1, 3, 1)};
  for (const Frame start : {0, 15435}) {
    FinalStems stems(*programme.track);
    Renderer renderer(stems, names, programme.arrangement, RenderOutput::mix, FrameRange{start, kRate});
    ASSERT_GT(peak(renderer.read_all()), 2);
    const AudioBuffer exported = LimitedSource(renderer, 1, 1).read_all();
    left = right = {};
    player.set_programme(programme);
    player.seek(start);
    player.play();
    listen(4 * kRate);
    ASSERT_GE(std::ssize(left), exported.frames());
    // A stretcher rings on past the end of a file, where the limiter of an export sees silence.
    const Frame compared = exported.frames() - kRate / 200;
    EXPECT_TRUE(std::ranges::equal(exported[0].first(compared), std::span(left).first(compared))) << start;
    EXPECT_LE(peak({left.data(), 1, std::ssize(left), 0}), 1);
    listen(kRate);  // the rest of the last packet
  }
  EXPECT_EQ(violations, 0);
}

TEST_F(PlayerTest, TheTrainerRaisesTheSpeedOnEachPassUpToItsGoal) {
  load(AudioBuffer(1, kFrames));
  programme.arrangement = {.speed = 0.7, .click = {.on = true}, .grid = BeatGrid::regular(120, 0, 4, 3)};
  programme.loop = {kRate / 2, kRate};
  programme.trainer = {.step = 0.1, .goal = 0.95};
  player.set_programme(programme);
  player.seek(kRate / 4);
  player.play();
  EXPECT_EQ(player.speed(), 0.7);
  listen(kRate * 7 / 2);
  std::vector<double> speeds;
  Frame last = 0;
  for (Frame frame = 0; frame < std::ssize(left); ++frame) {
    if (std::abs(left[frame]) < 0.2 || frame < last + kRate / 10) continue;
    if (last > 0) speeds.push_back(0.5 * kRate / static_cast<double>(frame - last));
    last = frame;
  }
  EXPECT_THAT(speeds, testing::Pointwise(testing::DoubleNear(0.012), {0.7, 0.8, 0.9, 0.95, 0.95}));
  EXPECT_EQ(player.speed(), 0.95);
  programme.arrangement.speed = 0.6;
  player.set_programme(programme);
  EXPECT_EQ(player.speed(), 0.6);
}

TEST_F(PlayerTest, PlaysTheSourceWhileThereAreNoStems) {
  programme.mix = std::make_shared<BufferSource>(noise(1, 5000), kRate);
  player.set_device_rate(kRate);
  player.set_programme(programme);
  player.play();
  listen(5000);
  EXPECT_TRUE(std::ranges::equal(programme.mix->read_all()[0], left));
}

TEST_F(PlayerTest, BringsBackAStemThatWasNotBeingStretched) {
  load(tone(1, kFrames, kHertz, kRate));
  programme.arrangement = {.strips = {{"vocals", {.mute = true}}}, .semitones = 2};
  change([&] { player.play(); });
  EXPECT_NEAR(level(), 0.1, 1e-3);
  change([&] { programme.arrangement.strips = {{"drums", {.mute = true}}}; });
  EXPECT_NEAR(level(), 0.4, 0.02);
}

TEST_F(PlayerTest, NoChangeClicks) {
  load(tone(1, kFrames, kHertz, kRate));
  programme.loop = {1100, 40000};
  player.seek(5050);
  change([&] { player.play(); });
  change([&] { programme.arrangement.strips["vocals"].mute = true; });
  EXPECT_NEAR(level(), 0.1, 1e-3);
  change([&] { programme.original = true; });
  EXPECT_NEAR(level(), 0.5, 1e-3);
  change([&] { player.seek(20111); });
  change([&] { programme.original = false; });
  change([&] { programme.arrangement.edits = {{Edit::Kind::move, {"vocals", {0, kFrames}}, 0, "drums"}}; });
  EXPECT_NEAR(level(), 0.5, 1e-3);
  EXPECT_TRUE(programme.loop->contains(player.position()));
  EXPECT_LT(largest_step(left), kLargestSmoothStep);
  change([&] { programme.arrangement.speed = 0.75; });
  EXPECT_LT(largest_step(left), kLargestSmoothStep);
}

TEST_F(PlayerTest, GoesFromTheMixToThePreviewToTheFinalStemsSmoothly) {
  good->held = quick->held = true;
  load(tone(1, kFrames, kHertz, kRate));
  programme.loop = {0, 441 * 200};
  programme.arrangement.strips["vocals"].solo = true;
  player.set_programme(programme);
  player.play();
  for (const auto& [quality, expected] :
       {std::pair{Quality::missing, 0.25}, {Quality::preview, 0.05}, {Quality::final, 0.4}}) {
    quick->held = quality == Quality::missing;
    good->held = quality != Quality::final;
    ASSERT_TRUE(
        eventually([&, wanted = quality] { return programme.track->quality({0, kFrames}) == wanted; }));
    listen(kRate * 8 / 10);
    EXPECT_EQ(player.quality(), quality);
    EXPECT_NEAR(level(), expected, 1e-3);
  }
  EXPECT_LT(largest_step(left), kLargestSmoothStep);
  EXPECT_GT(player.take_levels().stems[1], 0.39);
}

TEST_F(PlayerTest, ResamplesForTheDevice) {
  load(tone(2, kFrames, 1000, kRate), 48000);
  player.play();
  listen(48000);
  EXPECT_GT(agreement_db(tone(1, 48000, 1000, 48000)[0].subspan(1000), std::span(left).subspan(1000)), 90);
}

TEST_F(PlayerTest, DoesNotPlayWithoutADevice) {
  load(noise(2, 1000), 0);
  player.seek(500);
  player.play();
  EXPECT_FALSE(player.playing());
  EXPECT_EQ(player.position(), 500);
}

}  // namespace
}  // namespace unbraid::test
