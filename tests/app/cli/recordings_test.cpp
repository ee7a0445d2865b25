#include <nlohmann/json.hpp>

#include "app/engine/project/project.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/clicks.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

std::string project_text(const std::string& song, const std::string& hash, const std::string& rest) {
  return concat(
      R"({"format": "unbraid-project", "version": 1, "model": {"name": "builtin"}, "source": {"path": ")",
      song, R"(", "hash": ")", hash, R"("}, )", rest, "}");
}

TEST_F(CommandLine, TrackChoosesAmongSeveral) {
  encode_with_ffmpeg(folder / "two.mka", clicks(8000), 8000,
                     "-f lavfi -i sine=d=0.2 -map 1 -map 0 -c:a flac");
  EXPECT_THAT(succeed("-n builtin --mix other=0 two.mka").err, HasSubstr("2 tracks"));
  EXPECT_THAT(succeed("-n builtin --mix other=0 --track 2 two.mka").err, testing::Not(HasSubstr("tracks")));
  EXPECT_THAT(find_clicks(read_audio(folder / "separated/builtin/two (2) (Remix).wav"), 8000),
              are_near(kClickTimes, 0.001));
  const Outcome third = run("-n builtin --track 3 two.mka");
  EXPECT_EQ(third.exit_code, 1);
  EXPECT_THAT(third.err, HasSubstr("two.mka: has 2 audio tracks"));
}

TEST_F(CommandLine, ASilentChannelIsSilentInEveryStem) {
  AudioBuffer audio = glide(2, 20'000);
  silence(audio.view().channel_range(1, 1));
  write_audio(folder / "left.wav", audio);
  succeed("-n builtin left.wav");
  for (const fs::path& stem : stems_in("separated/builtin/left")) {
    EXPECT_EQ(peak(read_audio(stem).view().channel_range(1, 1)), 0) << stem;
  }
}

TEST_F(CommandLine, WhatIsWrittenOnASongMovesWithTheRange) {
  write_audio(folder / "a.wav", glide(1, 16'000, 8000), 8000, kFloatWav,
              {.fields = {{kTimecodeField, {"80000"}}}, .marks = {{.start = 1.4, .label = "Verse"}}});
  write_bytes(folder / "a.lrc", "[00:00.40]one\n[00:01.40]two\n");
  for (const std::string pass : {"", " --no-split"}) {
    const Outcome outcome = succeed("-n builtin --mix karaoke --start 1 --overwrite a.wav" + pass);
    EXPECT_THAT(outcome.err, HasSubstr("outside the exported range"));
    const Tags tags = read_tags(folder / "separated/builtin/a (Karaoke).wav");
    EXPECT_EQ(tags.timecode(), 88'000);
    EXPECT_THAT(tags.marks, ElementsAre(Mark{.start = 0.4, .label = "Verse"}));
    EXPECT_EQ(contents_of(folder / "separated/builtin/a (Karaoke).lrc"), "[00:00.40]two\n");
  }
  EXPECT_THAT(succeed("-n builtin --mix karaoke --speed 0.5 --format opus a.wav").err,
              HasSubstr("timecode was dropped"));
  EXPECT_THAT(ffprobe(folder / "separated/builtin/a (Karaoke).opus", "chapter=start_time"),
              ElementsAre(HasSubstr("2.800")));

  succeed("-n builtin --stems bass --beside-source --filename {track}.flac --start 1 --overwrite a.wav");
  EXPECT_EQ(contents_of(folder / "a.lrc"), "[00:00.40]one\n[00:01.40]two\n")
      << "the song's own is never replaced";
}

TEST_F(CommandLine, AVideoMayChangeItsContainerAndHaveLosslessAudio) {
  encode_with_ffmpeg(folder / "a.webm", glide(2, 8000, 8000), 8000,
                     kFlashes + kH264 + "-t 1 -c:a libopus -f matroska");
  EXPECT_THAT(succeed("-n builtin --stems bass --keep-video a.webm").err,
              HasSubstr("another kind of file, .mkv"));
  EXPECT_THAT(ffprobe(folder / "separated/builtin/a/bass.mkv", "stream=codec_name"),
              ElementsAre("h264", "opus"));
  succeed("-n builtin --stems bass --keep-video --format wav a.webm");
  EXPECT_THAT(ffprobe(folder / "separated/builtin/a (2)/bass.mkv", "stream=codec_name"),
              ElementsAre("h264", "pcm_s24le"));
}

TEST_F(CommandLine, AProjectsUnknownStemIsNamed) {
  song("a.wav");
  write_bytes(folder / "typo.unbraid", project_text("a.wav", "", R"("mixer": {"vocal": {"mute": true}})"));
  EXPECT_THAT(succeed("typo.unbraid").err,
              testing::AllOf(HasSubstr("'vocal'"), HasSubstr("drums, bass, other, vocals")));
  EXPECT_TRUE(fs::exists(folder / "separated/builtin/typo (Mix).wav"));
}

TEST_F(CommandLine, AProjectFromTheFormerTimelineKeepsItsRepairsOnTheirSounds) {
  encode_with_ffmpeg(folder / "hole.mka", clicks(8000), 8000,
                     "-c:a flac -af aselect='not(between(t,1.7,2.2))'");
  // The third click was at about 1.9 s.
  std::vector<std::string> edits;
  for (const char* stem : {"drums", "bass", "other", "vocals"}) {
    edits.push_back(concat(R"({"kind": "silence", "start": 14400, "end": 16400, "stem": ")", stem, R"("})"));
  }
  write_bytes(folder / "old.unbraid",
              project_text("hole.mka", "0123", concat(R"("edits": [)", join(edits, ","), "]")));
  EXPECT_THAT(succeed("old.unbraid").err, HasSubstr("edits were moved"));
  EXPECT_THAT(find_clicks(read_audio(folder / "separated/builtin/old (Mix).wav"), 8000),
              are_near({0.4, 1.4, 3.4}, 0.001));

  Project present = load_project(folder / "old.unbraid");
  present.decoder_revision = kDecoderRevision;
  save_project(folder / "new.unbraid", present);
  EXPECT_THAT(succeed("new.unbraid").err, HasSubstr("not the audio that the project was made with"));
}

TEST_F(CommandLine, ASongCanComeAndGoThroughPipes) {
  const std::string bytes = contents_of(song("a.wav"));
  succeed("-n builtin --stems vocals a.wav");
  const Outcome piped = succeed("-n builtin --stems vocals -o - -", {}, bytes);
  EXPECT_THAT(piped.err, HasSubstr("standard input -> standard output"));
  EXPECT_EQ(max_difference(read_audio(write_bytes(folder / "piped.wav", piped.out)),
                           read_audio(folder / "separated/builtin/a/vocals.wav")),
            0);
  EXPECT_THAT(succeed("-n builtin --json -", {}, bytes).out, HasSubstr(R"("input":"-")"));
  EXPECT_TRUE(fs::exists(folder / "separated/builtin/stdin/bass.wav"));
  EXPECT_THAT(run("-n builtin -", {}, "words").err, HasSubstr("standard input: is not audio"));
  for (const char* misuse : {"-o - a.wav", "-o - --stems bass --json a.wav", "- -", "- --beside-source"}) {
    EXPECT_EQ(run(concat("-n builtin ", misuse), {}, bytes).exit_code, 2) << misuse;
  }
  EXPECT_THAT(names_under(cache.path()), testing::Each(testing::Not(HasSubstr("work"))));
}

TEST_F(CommandLine, DecodeWritesTheAudioAndNeedsNoModel) {
  const fs::path mp3 =
      write_audio(folder / "a.mp3", glide(2, 9001), 44100, {AudioFormat::mp3}, {{{"TITLE", {"Song"}}}});
  const auto done = nlohmann::json::parse(succeed("decode --json a.mp3 a.wav").out);
  EXPECT_EQ(done["frames"], 9001);
  EXPECT_EQ(max_difference(read_audio(folder / "a.wav"), read_audio(mp3)), 0);
  EXPECT_EQ(read_tags(folder / "a.wav").fields, read_tags(mp3).fields);
  EXPECT_TRUE(succeed("decode - -", {}, contents_of(mp3)).out == contents_of(folder / "a.wav"));
  EXPECT_THAT(run("decode a.mp3 a.wav").err, HasSubstr("a.wav: is there already"));
  EXPECT_THAT(run("decode --overwrite a.mp3 a.mp3").err, HasSubstr("never replaced"));
  succeed("decode a.mp3 --start 0.1 -o a.flac");
  EXPECT_EQ(read_audio(folder / "a.flac").frames(), 9001 - 4410);
}

}  // namespace
}  // namespace unbraid::test
