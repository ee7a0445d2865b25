#include <gtest/gtest.h>

#include <cmath>

#include "dsp/view/lane_pictures.h"
#include "tests/support/eventually.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kRate = 44100;
constexpr Frame kFrames = 300000;

TEST(Viewport, ZoomsAboutThePointerFromTheSongToSingleSamples) {
  Viewport view(Frame{2} * 3600 * kRate, 1000);
  const Frame under_pointer = view.frame_at(333);
  for (int step = 0; step < 100; ++step) {
    view = view.zoomed(1.3, 333);
    ASSERT_EQ(view.frame_at(333), under_pointer);
  }
  EXPECT_DOUBLE_EQ(1 / view.frames_per_pixel(), Viewport::kMaxPixelsPerFrame);
  EXPECT_EQ(view.zoomed(1e-12, 900), Viewport(view.song_frames(), 1000));
}

TEST(Viewport, StaysWithinTheSong) {
  const Viewport view = Viewport(kFrames, 100).showing({1000, 2000});
  EXPECT_EQ(view.scrolled(-1e6).visible(), (FrameRange{0, 1000}));
  EXPECT_EQ(view.scrolled(1e6).visible(), (FrameRange{kFrames - 1000, kFrames}));
  EXPECT_EQ(Viewport(1, 1000).zoomed(4, 10).visible(), (FrameRange{0, 1}));
}

TEST(Viewport, KeepsTheAnchorStillOnTheWayToAZoom) {
  const Viewport from(kFrames, 1000);
  EXPECT_EQ(from.towards(from.zoomed(50, 200), 0.4).frame_at(200), from.frame_at(200));
}

TEST(FrequencyScale, RunsFromZeroToNyquist) {
  const FrequencyScale scale{24000};
  EXPECT_EQ(scale.hertz_at(0), 0);
  EXPECT_EQ(scale.hertz_at(1), 24000);
  EXPECT_NEAR(scale.hertz_at(scale.height_of(1234)), 1234, 1e-6);
}

class LanePicturesTest : public testing::Test {
 protected:
  void show(const AudioBuffer& audio, FrameRange changed = {0, kFrames}) {
    pictures.set_source(std::make_shared<BufferSource>(audio, kRate));
    pictures.refresh(changed);
  }

  void look_at(const Viewport& view, const std::vector<int>& spectral = {}) {
    pictures.look_at(view, spectral);
    ASSERT_TRUE(eventually([&] { return pictures.is_up_to_date(); }));
  }

  LanePictures pictures{{kRate, 2, kFrames}, 2};
};

TEST_F(LanePicturesTest, ShowOneSampleWhereItIsAtEveryZoom) {
  constexpr Frame kAt = 123457;
  AudioBuffer audio(2, kFrames);
  audio[1][kAt] = -0.75F;
  show(audio);
  for (Viewport view(kFrames, 200); view.frames_per_pixel() > 0.5; view = view.zoomed(1.7, view.x_of(kAt))) {
    look_at(view);
    const std::vector<Peak> peaks = pictures.peaks(1, view);
    for (Index x = 0; x < std::ssize(peaks); ++x) {
      const double distance = std::abs(static_cast<double>(x) - std::floor(view.x_of(kAt)));
      if (distance == 0 || distance > 3) {
        ASSERT_EQ(peaks[x].low, distance == 0 ? -0.75F : 0) << view.frames_per_pixel();
      }
    }
    EXPECT_EQ(std::ranges::min(pictures.peaks(0, view), {}, &Peak::low).low, 0);
  }
}

TEST_F(LanePicturesTest, FollowAChangeInTheAudio) {
  const Viewport view(kFrames, 100);
  const auto loudest_hertz = [&] {
    const auto tile = pictures.tiles(0, view).back();
    Index loudest = 0;
    const auto level = [&](Index row) { return tile->levels[row * SpectrogramTile::kColumns + 3]; };
    for (Index row = 0; row < SpectrogramTile::kRows; ++row)
      loudest = level(row) > level(loudest) ? row : loudest;
    return FrequencyScale{kRate / 2.0}.hertz_at((static_cast<double>(loudest) + 0.5) /
                                                SpectrogramTile::kRows);
  };
  show(tone(2, kFrames, 1000, kRate, 0.05F));
  look_at(view, {0});
  EXPECT_NEAR(loudest_hertz(), 1000, 25);
  EXPECT_NEAR(pictures.peaks(1, view)[50].rms, 0.05 / std::sqrt(2), 1e-3);

  show(tone(2, kFrames, 5000, kRate, 0.02F));
  look_at(view, {0});
  EXPECT_NEAR(loudest_hertz(), 5000, 50);
  EXPECT_NEAR(pictures.peaks(1, view)[50].high, 0.02, 1e-3);
}

}  // namespace
}  // namespace unbraid::test
