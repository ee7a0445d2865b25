#include "dsp/render/metronome.h"

#include <gmock/gmock.h>

#include <cmath>

#include "dsp/render/renderer.h"
#include "tests/support/attacks.h"
#include "tests/support/clicks.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kClickRate = 44100;
const std::vector<std::string> kDrumsAndBass{"drums", "bass"};

/// A kick with a beater on the odd beats, and a snare on the even ones.
AudioBuffer drums_on(const BeatGrid& grid, double seconds) {
  constexpr Frame kHitFrames = kClickRate / 10;
  AudioBuffer stems(2, std::llround(seconds * kClickRate));
  const AudioBuffer body = tone(1, kHitFrames, 90, kClickRate, 0.3F);
  for (std::size_t beat = 0; beat < grid.beats.size(); ++beat) {
    const AudioBuffer rattle = noise(1, kHitFrames, beat + 1, 0.25F);
    const Frame start = std::llround(grid.beats[beat] * kClickRate);
    for (Frame frame = 0; frame < std::min(kHitFrames, stems.frames() - start); ++frame) {
      const auto decay = [frame](float length) { return std::exp(-static_cast<float>(frame) / length); };
      stems[0][start + frame] = beat % 2 == 0 ? body[0][frame] * decay(1000) + rattle[0][frame] * decay(200)
                                              : rattle[0][frame] * decay(900);
    }
  }
  return stems;
}

TEST(Metronome, FallsOnTheHitsOfStretchedDrums) {
  const BeatGrid grid = BeatGrid::regular(113, 0.31, 4, 12);
  BufferSource stems(drums_on(grid, 12.5), kClickRate);
  const Routing routing{.outputs = {{0}, {}}, .click_track = 1};
  const AudioBuffer out =
      Renderer(stems, kDrumsAndBass, {.speed = 0.7, .grid = grid}, routing, {}, {}).read_all();
  ASSERT_EQ(attacks_in(out[1], kClickRate).size(), grid.beats.size());
  EXPECT_THAT(attacks_in(out[1], kClickRate), are_near(attacks_in(out[0], kClickRate), 0.005));
}

TEST(Metronome, CountsInAPickUpAndAccentsTheDownbeats) {
  BufferSource stems(AudioBuffer(2, 2 * kClickRate), kClickRate);
  // The music starts 0.1 s before the last beat of a bar of three.
  const Arrangement arrangement{
      .speed = 0.5, .click = {true, 0, 1}, .grid = BeatGrid::regular(120, 0.6, 3, 2)};
  Renderer renderer(stems, kDrumsAndBass, arrangement, RenderOutput::mix);
  EXPECT_EQ(renderer.count_in_frames(), 4.8 * kClickRate);
  const AudioBuffer out = renderer.read_all();
  EXPECT_EQ(out.frames(), renderer.count_in_frames() + 4 * kClickRate);
  EXPECT_THAT(attacks_in(out[0], kClickRate), are_near({0, 1, 2, 3, 4, 5, 6, 7, 8}, 1e-4));
  for (int beat = 0; beat < 9; ++beat)
    EXPECT_EQ(peak(out.view().frame_range(beat * kClickRate, 1000)) > 0.4, beat % 3 == 0) << beat;
}

TEST(Metronome, CountsInWhileItIsOffButNeverShiftsPlainStems) {
  BufferSource stems(AudioBuffer(2, kClickRate), kClickRate);
  const Arrangement arrangement{.click = {.count_in_bars = 1}, .grid = BeatGrid::regular(120, 0, 4, 1)};
  EXPECT_THAT(
      attacks_in(Renderer(stems, kDrumsAndBass, arrangement, RenderOutput::mix).read_all()[0], kClickRate),
      are_near({0, 0.5, 1, 1.5}, 1e-4));
  EXPECT_EQ(Renderer(stems, kDrumsAndBass, arrangement, RenderOutput::stems).shape(), stems.shape());
}

TEST(Metronome, GoesRoundALoop) {
  const Arrangement arrangement{.click = {.on = true}, .grid = BeatGrid::regular(120, 0, 4, 10)};
  const FrameRange loop{kClickRate, kClickRate * 17 / 10};
  Metronome metronome(arrangement, {{kClickRate / 4, 10 * kClickRate}, loop}, kClickRate);
  AudioBuffer out(1, 100 * 1111);
  for (Frame done = 0; done < out.frames(); done += 1111)
    metronome.add_next(out.view().frame_range(done, 1111));
  EXPECT_THAT(attacks_in(out[0], kClickRate), are_near({0.25, 0.75, 1.25, 1.45, 1.95, 2.15}, 1e-4));
}

}  // namespace
}  // namespace unbraid::test
