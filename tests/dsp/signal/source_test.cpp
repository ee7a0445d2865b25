#include <gtest/gtest.h>

#include <cmath>

#include "dsp/signal/profile.h"
#include "dsp/signal/resampled_source.h"
#include "dsp/signal/spooled_audio.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid {

TEST(AudioSource, IsSilentBeyondItsEnds) {
  const AudioBuffer audio = test::noise(2, 10);
  AudioBuffer expected(2, 17);
  copy(audio, expected.view().frame_range(3, 10));
  AudioBuffer actual = test::noise(2, 17, 2);
  BufferSource(audio, 44100).read(-3, actual);
  EXPECT_EQ(test::max_difference(expected, actual), 0);
}

TEST(SpooledAudio, GivesBackWhatWasAppended) {
  const AudioBuffer audio = test::noise(3, 100'000);
  SpooledAudio spool(48000, 3);
  spool.append(audio.view().frame_range(0, 777));
  spool.append(audio.view().frame_range(777, 99'223));
  EXPECT_EQ(test::max_difference(audio, spool.read_all()), 0);
  EXPECT_EQ(test::max_difference(audio.view().frame_range(32'000, 40'000),
                                 SourceRange(spool, 32'000, 40'000).read_all()),
            0);
}

TEST(Profile, DescribesTheMonoDownmix) {
  AudioBuffer audio = test::tone(2, 44100, 100, 44100, 1);
  for (float& sample : audio[1]) sample = 0.5F;
  BufferSource source(audio, 44100);
  BufferSource faster(audio, 48000);
  const Profile profile = scan_profile(source);
  EXPECT_NEAR(profile.mean, 0.25, 1e-6);
  EXPECT_NEAR(profile.deviation, std::sqrt(0.125), 1e-6);
  EXPECT_NEAR(profile.rms, std::sqrt(0.375), 1e-6);
  EXPECT_NE(profile.hash, scan_profile(faster).hash);
}

TEST(ResampledSource, HasNoDelayAndNoSeams) {
  for (const auto& [from, to] :
       {std::pair{48000, 44100}, {44100, 96000}, {8000, 44100}, {384000, 44100}, {44101, 44100}}) {
    BufferSource source(test::tone(1, 5 * from, 997, from), from);
    const AudioBuffer actual = ResampledSource(source, to).read_all();
    ASSERT_EQ(actual.frames(), 5 * to);
    const AudioBuffer expected = test::tone(1, 5 * to, 997, to);
    EXPECT_LT(test::max_difference(expected.view().frame_range(to, 3 * to + 99),
                                   actual.view().frame_range(to, 3 * to + 99)),
              1e-5)
        << from << " to " << to;
  }
}

TEST(ResampledSource, ARangeEqualsARunFromTheTop) {
  BufferSource source(test::noise(2, 200'000), 48000);
  const AudioBuffer whole = ResampledSource(source, 44100).read_all();
  AudioBuffer part(2, 5000);
  ResampledSource(source, 44100).read(175'000, part);
  EXPECT_EQ(test::max_difference(whole.view().frame_range(175'000, 5000), part), 0);
}

}  // namespace unbraid
