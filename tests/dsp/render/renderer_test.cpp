#include "dsp/render/renderer.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/errors.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kRate = 44100;
const std::vector<std::string> kNames{"drums", "vocals"};

/// From the rising zero crossings in the middle half.
double hertz_of(std::span<const float> samples) {
  int crossings = 0;
  for (std::size_t frame = samples.size() / 4; frame < samples.size() * 3 / 4; ++frame)
    crossings += samples[frame - 1] < 0 && samples[frame] >= 0 ? 1 : 0;
  return crossings * 2.0 * kRate / static_cast<double>(samples.size());
}

double centre_of_energy(std::span<const float> samples) {
  double moment = 0;
  double energy = 0;
  for (std::size_t frame = 0; frame < samples.size(); ++frame) {
    moment += static_cast<double>(frame) * samples[frame] * samples[frame];
    energy += samples[frame] * samples[frame];
  }
  return moment / energy;
}

TEST(Renderer, PassesUnchangedStemsThroughExactly) {
  BufferSource stems(noise(4, 50000), kRate);
  Renderer renderer(stems, kNames, {}, RenderOutput::stems);
  EXPECT_EQ(renderer.shape(), stems.shape());
  EXPECT_EQ(max_difference(stems.read_all(), renderer.read_all()), 0);
}

TEST(Renderer, EditsThenMixesARange) {
  const AudioBuffer audio = noise(4, 50000);
  BufferSource stems(audio, kRate);
  const Arrangement arrangement{{{Edit::Kind::move, {"drums", {10000, 50000}}, 0, "vocals"}},
                                {{"vocals", {.solo = true}}}};
  Renderer renderer(stems, kNames, arrangement, RenderOutput::mix, FrameRange{20000, 90000});
  EXPECT_LT(max_difference(sum_of_stems(audio.view().frame_range(20000, 30000), 2), renderer.read_all()),
            1e-7);
}

TEST(Renderer, MakesMonoStereoOnlyToPanIt) {
  BufferSource stems(noise(2, 100), kRate);
  EXPECT_EQ(Renderer(stems, kNames, {}, RenderOutput::mix).shape().channels, 1);
  const Arrangement apart{{}, {{"drums", {.pan = -1}}, {"vocals", {.pan = 1}}}};
  EXPECT_EQ(max_difference(stems.read_all(), Renderer(stems, kNames, apart, RenderOutput::mix).read_all()),
            0);
}

TEST(Renderer, TransposesAllButTheDrums) {
  BufferSource stems(tone(2, kRate, 440, kRate), kRate);
  const AudioBuffer each = Renderer(stems, kNames, {.semitones = 7}, RenderOutput::stems).read_all();
  EXPECT_EQ(max_difference(each.view().channel_range(0, 1), tone(1, kRate, 440, kRate)), 0);
  EXPECT_NEAR(hertz_of(each[1]), 659.3, 3);
  const AudioBuffer mix = Renderer(stems, kNames, {.semitones = 7}, RenderOutput::mix).read_all();
  EXPECT_LT(max_difference(sum_of_stems(each, 1), mix), 1e-6);
}

TEST(Renderer, ChangesSpeedAtTheSamePitch) {
  BufferSource stems(tone(2, kRate, 440, kRate), kRate);
  const AudioBuffer slow = Renderer(stems, kNames, {.speed = 0.5}, RenderOutput::mix).read_all();
  EXPECT_EQ(slow.frames(), 2 * kRate);
  EXPECT_NEAR(hertz_of(slow[0]), 440, 2);
}

TEST(Renderer, KeepsStretchedStemsInTime) {
  constexpr Frame kBurstAt = 30000;
  AudioBuffer audio(2, 45000);
  copy(noise(2, 400), audio.view().frame_range(kBurstAt - 200, 400));
  BufferSource stems(audio, kRate);
  for (const double speed : {0.5, 0.8, 1.0, 1.5}) {
    for (const double semitones : {-12, -3, 5, 12}) {
      const AudioBuffer out =
          Renderer(stems, kNames, {{}, {}, speed, semitones}, RenderOutput::stems).read_all();
      for (const int stem : {0, 1}) {
        EXPECT_NEAR(centre_of_energy(out[stem]), kBurstAt / speed, 0.005 * kRate)
            << kNames[stem] << " at " << speed << ", " << semitones;
      }
    }
  }
}

TEST(Renderer, GivesTheSameStretchedSamplesHoweverItIsRead) {
  BufferSource stems(noise(2, 20000), kRate);
  Renderer renderer(stems, kNames, {.speed = 1.25}, RenderOutput::mix);
  const AudioBuffer whole = renderer.read_all();
  AudioBuffer part(1, 777);
  for (const Frame start : {9000, 100, 877}) {
    renderer.read(start, part);
    EXPECT_EQ(max_difference(whole.view().frame_range(start, 777), part), 0);
  }
}

TEST(Renderer, AStretchedStemIsTheSameWithoutTheOthers) {
  BufferSource stems(noise(2, 20000), kRate);
  const AudioBuffer each = Renderer(stems, kNames, {.speed = 0.7}, RenderOutput::stems).read_all();
  const AudioBuffer alone = Renderer(stems, kNames, {.speed = 0.7}, std::vector<Leaves>{{1}}).read_all();
  EXPECT_EQ(max_difference(alone, each.view().channel_range(1, 1)), 0);
  // Outputs that share stems still add up, as the mix and the streams of an NI Stems file must.
  const AudioBuffer all =
      Renderer(stems, kNames, {.speed = 0.7}, std::vector<Leaves>{{0, 1}, {0}, {1}}).read_all();
  EXPECT_EQ(max_difference(all.view().channel_range(0, 1), sum_of_stems(each, 1)), 0);
}

TEST(Renderer, RefusesASpeedPastTheLimit) {
  BufferSource stems(noise(2, 10), kRate);
  EXPECT_THAT([&] { Renderer(stems, kNames, {.speed = 0}, RenderOutput::mix); }, fails_with("speed", "0.25"));
}

}  // namespace
}  // namespace unbraid::test
