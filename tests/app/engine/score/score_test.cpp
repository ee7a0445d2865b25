#include "app/engine/score/score.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/gain_model.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

Model shares_model() {
  return model_of("gains", std::make_shared<GainNetwork>(std::vector<std::string>{"drums", "bass", "vocals"},
                                                         std::vector{0.5F, 0.3F, 0.2F}));
}

TEST(Score, GivesTheFiguresThatOrthogonalStemsMust) {
  const TemporaryFolder folder;
  const AudioBuffer drums = tone(1, 44100, 100, 44100, 0.4F);
  const AudioBuffer bass = tone(1, 44100, 300, 44100, 0.2F);
  AudioBuffer mixture(drums);
  add(bass, mixture);
  write_audio(folder / "a/mixture.wav", mixture);
  write_audio(folder / "a/drums.wav", drums);
  write_audio(folder / "a/bass.flac", bass, 44100, {AudioFormat::flac});
  write_audio(folder / "a/vocals.wav", tone(1, 44100, 500, 44100, 1e-4F));

  const SongScore score = score_song(folder / "a", shares_model(), {});
  // The drums have energy 4 and the bass 1, and the estimate of the drums is half of each.
  EXPECT_NEAR(score.stems[0]->sdr, 10 * std::log10(4 / (0.25 * 4 + 0.25 * 1)), 0.001);
  EXPECT_NEAR(score.stems[0]->si_sdr, 10 * std::log10(4.0), 0.001);
  EXPECT_NEAR(score.stems[1]->sdr, 10 * std::log10(1 / (0.49 * 1 + 0.09 * 4)), 0.001);
  EXPECT_FALSE(score.stems[2]);
  EXPECT_NEAR(score.vocal_share.value_or(0), 0.2 * 0.2, 1e-5);
}

TEST(Score, TakesMediansOverTheSongsThatHaveTheStem) {
  const std::vector<SongScore> songs{{{StemScore{1, 9}, StemScore{2, 2}, {}}},
                                     {{StemScore{7, 0}, {}, {}}},
                                     {{StemScore{3, 4}, StemScore{5, 1}, {}}}};
  const StemScores medians = median_scores(songs);
  EXPECT_EQ(medians[0]->sdr, 3);
  EXPECT_EQ(medians[0]->si_sdr, 4);
  EXPECT_EQ(medians[1]->sdr, 3.5);
  EXPECT_FALSE(medians[2]);
}

TEST(Score, FindsSongsAtAnyDepthAndSaysWhatItLooksFor) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { find_scorable_songs(folder.path()); }, fails_with("mixture.wav", ".stem.mp4"));
  write_audio(folder / "test/b/mixture.flac", glide(1, 100));
  write_bytes(folder / "a.stem.mp4", "");
  EXPECT_THAT(find_scorable_songs(folder.path()),
              testing::ElementsAre(folder / "a.stem.mp4", folder / "test/b"));
  EXPECT_THAT([&] { score_song(folder / "test/b", shares_model(), {}); },
              fails_with("none of the model's stems"));
}

}  // namespace
}  // namespace unbraid::test
