#include "app/engine/export/music.h"

#include <gmock/gmock.h>

#include <cmath>

#include "dsp/analysis/loudness.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class MusicalExport : public testing::Test {
 protected:
  static constexpr int kRate = 44100;

  ExportResult run(const ExportOptions& options, const Arrangement& arrangement = {}) {
    BufferSource source(stems, kRate);
    ExportJob job{
        .stems = source, .layout = names, .origin = origin, .options = options, .arrangement = arrangement};
    job.analyse = [this] {
      ++analyses;
      return analysis;
    };
    return export_to_unused_paths(job, folder.path());
  }

  static double lufs_of(const std::vector<fs::path>& files) {
    BufferSource sum(sum_of_files(files), kRate);
    return measure_loudness(sum).lufs.value();
  }

  const TemporaryFolder folder;
  std::vector<std::string> names{"drums", "vocals"};
  AudioBuffer stems = noise(4, 2 * kRate, 1, 0.02F);
  Origin origin{.file = folder / "Rock.mp3", .format = {.depth = SampleDepth::int24}, .model = "test"};
  Analysis analysis{.grid = BeatGrid::regular(120, 0, 4, 2), .key = Key{9, Mode::minor}};
  int analyses = 0;
};

TEST_F(MusicalExport, TagsFollowTheSpeedAndThePitch) {
  origin.tags.set("BPM", "60");
  const Tags tags =
      read_tags(run({.stems = {"vocals"}, .tag_analysis = true}, {.speed = 0.8, .semitones = -3}).paths[0]);
  EXPECT_EQ(tags.text("BPM"), "96");
  EXPECT_EQ(tags.text("INITIALKEY"), "F#m");
  EXPECT_EQ(tags.text("TITLE"), "Rock (Vocals, -3 st, 80%)");
}

TEST_F(MusicalExport, AnalysesOnlyForWhatTheUserHasNotCorrected) {
  run({}, {.click = {true, 0, 1}});
  const Arrangement corrected{.grid = BeatGrid::regular(87.456, 0, 4, 2), .key = Key{3}};
  const Tags tags = read_tags(run({.tag_analysis = true}, corrected).paths[0]);
  EXPECT_EQ(analyses, 0);
  EXPECT_EQ(tags.text("BPM"), "87.46");
  EXPECT_EQ(tags.text("INITIALKEY"), "Eb");
}

TEST_F(MusicalExport, ReachesATargetKeyAndTempoAndNamesThem) {
  const ExportResult result = run({.mix_title = "Mix",
                                   .names_show_change = true,
                                   .tag_analysis = true,
                                   .target_key = Key{2},
                                   .target_bpm = 150});
  EXPECT_EQ(result.paths[0], folder / "Rock (Mix, in D, 150 BPM).wav");
  EXPECT_EQ(result.shape.frames, 2 * kRate * 120 / 150);
  EXPECT_EQ(read_tags(result.paths[0]).text("INITIALKEY"), "Bm");
  EXPECT_EQ(read_tags(result.paths[0]).text("BPM"), "150");
  EXPECT_THAT([&] { run({.target_bpm = 25}); }, fails_with("120 BPM", "too far from 25"));
}

TEST_F(MusicalExport, LeavesASongWithNoTempoOrKeyAsItIs) {
  analysis = {};
  const ExportResult result = run({.tag_analysis = true,
                                   .count_in_bars = 1,
                                   .target_key = Key{},
                                   .target_bpm = 90,
                                   .sessions = {SessionFormat::midi}});
  EXPECT_THAT(result.notices, ElementsAre(HasSubstr("no tempo"), HasSubstr("no key")));
  EXPECT_EQ(result.shape.frames, stems.frames());
  EXPECT_EQ(read_tags(result.paths[0]).text("BPM"), "");
}

TEST_F(MusicalExport, NamesFollowTheChange) {
  origin.tags.set("INITIALKEY", "8A");
  origin.tags.set("BPM", "100");
  origin.speed = 0.8;
  origin.semitones = 2;
  const auto first_name = [&](const ExportOptions& options) {
    return export_names(options, names, origin).front();
  };
  EXPECT_EQ(first_name({.mix_title = "Karaoke"}), "Rock (Karaoke).wav");
  EXPECT_EQ(first_name({.mix_title = "Karaoke", .names_show_change = true}),
            "Rock (Karaoke, +2 st, 80%).wav");
  EXPECT_EQ(first_name({.names_show_change = true}), "Rock (+2 st, 80%)/drums.wav");
  EXPECT_EQ(first_name({.name_template = "{key} {bpm} {stem}"}), "10A 80 drums");
  origin.semitones = 0.5;
  EXPECT_EQ(first_name({.name_template = "{key} {stem}"}), "Unknown Key drums");
}

TEST_F(MusicalExport, ACountInMovesTheStemsAndTheirMarksAlike) {
  origin.tags.marks = {{1, std::nullopt, "Chorus"}};
  const ExportResult result = run({.depth = SampleDepth::float32, .count_in_bars = 1});
  ASSERT_THAT(result.paths,
              ElementsAre(folder / "Rock/drums.wav", folder / "Rock/vocals.wav", folder / "Rock/click.wav"));
  const AudioBuffer drums = read_audio(result.paths[0]);
  EXPECT_EQ(peak(drums.view().frame_range(0, 2 * kRate)), 0);
  EXPECT_EQ(max_difference(drums.view().frame_range(2 * kRate, 2 * kRate), stems.view().channel_range(0, 2)),
            0);
  const AudioBuffer click = read_audio(result.paths[2]);
  for (int beat = 0; beat < 8; ++beat)
    EXPECT_GT(peak(click.view().frame_range(beat * kRate / 2, 50)), 0.3) << beat;
  EXPECT_EQ(read_tags(result.paths[0]).marks.at(0).start, 3);
}

TEST_F(MusicalExport, GivesTheStemsTogetherALoudnessAndLeavesTheClickAlone) {
  const ExportResult result = run({.click = true, .loudness = -16});
  EXPECT_GT(result.gain, 2);
  EXPECT_NEAR(lufs_of({result.paths[0], result.paths[1]}), -16, 0.02);
  EXPECT_NEAR(peak(read_audio(result.paths[2])), 0.49, 0.01);
}

TEST_F(MusicalExport, ReachesALoudnessPastThePeaksOnlyWithTheLimiter) {
  for (const Frame frame : {5000, 30000, 60000}) stems[0][frame] = 0.9F;
  const ExportResult rescaled = run({.mix_title = "Mix", .loudness = -14});
  EXPECT_THAT(rescaled.notices, Contains(HasSubstr("short of -14")));
  const ExportResult limited = run({.clip_mode = ClipMode::limit, .mix_title = "Mix", .loudness = -14});
  EXPECT_THAT(limited.notices, ElementsAre(HasSubstr("limited")));
  EXPECT_NEAR(lufs_of(limited.paths), -14, 0.1);
  EXPECT_LT(peak(read_audio(limited.paths[0])), 0.892);
}

TEST_F(MusicalExport, KeepsSilenceSilent) {
  silence(stems);
  const ExportResult result = run({.loudness = -14});
  EXPECT_EQ(result.gain, 1);
  EXPECT_THAT(result.notices, ElementsAre(HasSubstr("silent")));
}

TEST(ExportOptionsJson, OpensVersionTwoAndWritesItOnlyWhenNeeded) {
  const ExportOptions expected{.format = AudioFormat::flac,
                               .clip_mode = ClipMode::limit,
                               .mix_title = "Karaoke",
                               .names_show_change = true,
                               .tag_analysis = true,
                               .click = true,
                               .click_track = true,
                               .count_in_bars = 2,
                               .target_key = Key{9, Mode::minor},
                               .target_bpm = 128,
                               .loudness = -14,
                               .sessions = {SessionFormat::midi, SessionFormat::dawproject}};
  EXPECT_EQ(export_options_from_json(contents_of(fixture("export_options/version-2.json"))), expected);
  EXPECT_EQ(export_options_from_json(to_json(expected)), expected);
  EXPECT_THAT(to_json(expected), HasSubstr("\"version\":2"));
  EXPECT_THAT(to_json(ExportOptions{}), HasSubstr("\"version\":1"));
}

}  // namespace
}  // namespace unbraid::test
