#include <nlohmann/json.hpp>

#include "app/engine/project/project.h"
#include "dsp/base/version.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The lines of `--json` whose event is `name`.
std::vector<nlohmann::json> events_in(const Outcome& outcome, const std::string& name) {
  std::vector<nlohmann::json> events;
  for (const std::string& line : lines_of(outcome.out)) {
    if (nlohmann::json event = nlohmann::json::parse(line); event.at("event") == name)
      events.push_back(event);
  }
  return events;
}

TEST_F(CommandLine, WritesFourStemsAndSaysThatItFellBack) {
  song("song.wav");
  const Outcome outcome = succeed("song.wav");
  EXPECT_THAT(names_under(folder / "separated/builtin"),
              ElementsAre("song/bass.wav", "song/drums.wav", "song/other.wav", "song/vocals.wav"));
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(lines_of(outcome.err),
              ElementsAre(HasSubstr("using builtin"),
                          "song.wav -> separated/builtin/song/{drums,bass,other,vocals}.wav",
                          AllOf(HasSubstr("1 split"), HasSubstr("fell back to builtin"))));
  EXPECT_THAT(succeed("song.wav").err, HasSubstr("skipped, already done"));
}

TEST_F(CommandLine, PrintsItsVersionAndAHelpThatTheManualCovers) {
  EXPECT_EQ(succeed("--version").out, concat("unbraid ", version(), "\n"));
  const std::string manual = contents_of(source_path("docs/command-line.md"));
  int options = 0;
  for (const char* help : {"--help", "models --help", "score -h"}) {
    for (const std::string& line : lines_of(succeed(help).out)) {
      if (!line.starts_with("  -")) continue;
      const std::string names = words_of(line).at(2);
      EXPECT_THAT(manual, HasSubstr(names.substr(names.rfind("--"))));
      ++options;
    }
  }
  EXPECT_GT(options, 40);
}

TEST_F(CommandLine, RefusesBadUsageInOneLineThatSaysWhatWouldDo) {
  song("a.wav");
  for (const auto& [options, hint] : std::vector<std::pair<std::string, std::string>>{
           {"", "unbraid song.mp3"},
           {"--loud a.wav", "--loud"},
           {"-n mdx_extra a.wav", "-n scnet-small"},
           {"-d tpu a.wav", "-d cpu"},
           {"--format xyz a.wav", "wav, flac"},
           {"--mp3 --flac a.wav", "one format"},
           {"--overlap nan a.wav", "not a number"},
           {"--segment 1e9 a.wav", "120"},
           {"--start 1:75 a.wav", "1:30"},
           {"--start 2 --end 1 a.wav", "after the start"},
           {"--shard 0/2 a.wav", "from 1 to 2"},
           {"--filename ../{stem}.wav a.wav", "leave the output folder"},
           {"-n builtin --two-stems piano a.wav", "drums, bass, other, vocals"},
           {"-n builtin --mix louder a.wav", "karaoke"},
           {"models get", "get NAME"}}) {
    const Outcome outcome = run(options);
    EXPECT_EQ(outcome.exit_code, 2) << options;
    EXPECT_THAT(lines_of(outcome.err), ElementsAre(HasSubstr(hint))) << options;
  }
  EXPECT_THAT(names_under(folder.path()), ElementsAre("a.wav"));
}

TEST_F(CommandLine, NamesTheFileAndTheCauseInOneLineAndLeavesNothing) {
  song("a.wav");
  write_bytes(folder / "empty.mp3", "");
  write_bytes(folder / "text.flac", "This is not music.\n");
  write_audio(folder / "none.wav", AudioBuffer(1, 0));
  write_bytes(folder / "cut.ckpt", contents_of(tiny_model).substr(0, 5000));
  fs::copy(tiny_model, folder / "tiny.ckpt");
  std::string wider = contents_of(tiny_config);
  write_bytes(folder / "wider.yaml", wider.replace(wider.find("[4, 8, 12]"), 10, "[4, 8, 16]"));
  const auto before = names_under(folder.path());
  for (const auto& [options, file, cause] : std::vector<std::array<std::string, 3>>{
           {"missing.mp3", "missing.mp3", "No such file"},
           {"empty.mp3", "empty.mp3", "empty"},
           {"text.flac", "text.flac", "audio"},
           {"-n builtin none.wav", "none.wav", "no samples"},
           {"-n cut.ckpt a.wav", "cut.ckpt", "cut off"},
           {"-n tiny.ckpt --config wider.yaml a.wav", "tiny.ckpt", "shape"},
           {"-o text.flac/out a.wav", "text.flac/out", "Not a directory"},
           {"-n scnet-small a.wav", "scnet-small", "offline"}}) {
    const Outcome outcome = run(options);
    EXPECT_EQ(outcome.exit_code, 1) << options;
    EXPECT_THAT(lines_of(outcome.err), ElementsAre(AllOf(HasSubstr(file), HasSubstr(cause)))) << options;
  }
  EXPECT_EQ(names_under(folder.path()), before);
  EXPECT_FALSE(fs::exists(folder / "separated"));
}

TEST_F(CommandLine, RunsADemucsScript) {
  song("a.wav");
  succeed(
      "-n builtin -o out --two-stems=vocals --other-method minus --mp3 --mp3-bitrate 128 --mp3-preset 7 "
      "--clip-mode clamp --shifts 2 --overlap 0.1 --segment 7 -j 2 -d cpu -v "
      "--filename {track}.{trackext}-{stem}.{ext} a.wav");
  EXPECT_THAT(names_under(folder / "out/builtin"), ElementsAre("a.wav-minus_vocals.mp3", "a.wav-vocals.mp3"));
  EXPECT_THAT(ffprobe(folder / "out/builtin/a.wav-vocals.mp3", "stream=bit_rate").at(0), HasSubstr("128000"));

  fs::create_directory(folder / "repo");
  fs::copy(tiny_model, folder / "repo/mine.ckpt");
  fs::copy(tiny_config, folder / "repo/mine.yaml");
  succeed("--repo repo -n mine --int24 --shifts 0 --no-split --filename {stem}.flac a.wav");
  EXPECT_EQ(probe_audio(folder / "separated/mine/bass.flac").container, "flac");
  EXPECT_THAT(succeed("--list-models").out, AllOf(HasSubstr("builtin"), HasSubstr("scnet-small")));
}

TEST_F(CommandLine, TakesAnyFileNameAndKeepsItsOutputClean) {
  const Words names{"Motörhead.wav", "曲.wav",           "name .wav",      "M.E.R.C. - x.wav",
                    "-x.wav",        "a:b.wav",          "wrong.mp3",      "{stem}%d.wav",
                    "[a,b].[wav]",   "esc\x1b[2J\n.wav", "latin\xe9\".wav"};
  for (const std::string& name : names) song(name, 1, 100);
  const Outcome outcome = succeed("-n builtin --stems bass --json", names);
  EXPECT_THAT(names_under(folder / "separated/builtin"),
              testing::UnorderedElementsAre("Motörhead/bass.wav", "曲/bass.wav", "name /bass.wav",
                                            "M.E.R.C. - x/bass.wav", "-x/bass.wav", "a:b/bass.wav",
                                            "wrong/bass.wav", "{stem}%d/bass.wav", "[a,b]/bass.wav",
                                            "esc_[2J_/bass.wav", "latin\xe9\"/bass.wav"));
  EXPECT_EQ(events_in(outcome, "done").at(9).at("input"), names[9]);
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b")));
  EXPECT_THAT(succeed("-n builtin --stems bass -- -x.wav").err, HasSubstr("skipped"));
}

TEST_F(CommandLine, ReportsABatchAsJsonLines) {
  song("music/a/01.wav");
  write_bytes(folder / "music/bad.mp3", "?");
  const Outcome planned = run("--json --dry-run music");
  EXPECT_EQ(planned.exit_code, 1);
  EXPECT_EQ(events_in(planned, "plan").at(0).at("bytes"), 4 * 4410 * 2 * 4);
  EXPECT_FALSE(fs::exists(folder / "separated"));

  const Outcome outcome = run("--json music");
  EXPECT_EQ(outcome.exit_code, 1);
  const nlohmann::json done = events_in(outcome, "done").at(0);
  EXPECT_EQ(done.at("outputs").at(0), "separated/builtin/a/01/drums.wav");
  EXPECT_EQ(done.at("outputs"), events_in(planned, "planned").at(0).at("outputs"));
  EXPECT_EQ(done.at("frames"), 4410);
  EXPECT_THAT(events_in(outcome, "progress"), Not(IsEmpty()));
  EXPECT_EQ(events_in(outcome, "failed").at(0).at("input"), "music/bad.mp3");
  nlohmann::json summary = nlohmann::json::parse(lines_of(outcome.out).back());
  summary.erase("seconds");
  EXPECT_EQ(summary,
            R"({"event": "summary", "end": "finished", "done": 1, "skipped": 0, "failed": 1, "left": 0,
                         "model": "builtin", "fallback": true})"_json);
}

TEST_F(CommandLine, DrawsProgressOnATerminal) {
  song("a.wav");
  const ScopedVariable terminal("TERM", "xterm");
  const std::string line = concat("'", program("unbraid").string(), "' -n builtin a.wav");
  EXPECT_THAT(Process({"script", "-qec", line, "/dev/null"}, folder.path()).wait().out,
              testing::ContainsRegex("\rdecoding a.wav +\\[[#-]+\\] [0-9]+%"));
}

TEST_F(CommandLine, ReadsListsAndNeverRescansItsOwnOutput) {
  song("music/a.wav", 1, 100);
  song("music/b.wav", 2, 100);
  write_bytes(folder / "music/set.m3u", "#EXTM3U\r\nb.wav\r\n");
  EXPECT_THAT(succeed("--beside-source --files-from - music/set.m3u", {}, "\xef\xbb\xbfmusic/a.wav\r\n").err,
              HasSubstr("2 split"));
  EXPECT_TRUE(fs::exists(folder / "music/a/vocals.wav"));
  EXPECT_THAT(succeed("--beside-source music").err, HasSubstr("0 split with builtin, 2 skipped."));
}

TEST_F(CommandLine, MakesARemixOfARangeThatMatchesTheWholeSongsStems) {
  song("a.wav", 1, 44100);
  succeed("-n builtin a.wav");
  succeed("-n builtin --mix karaoke --start 0.25 --end 0:00.75 a.wav");
  std::vector<fs::path> band = stems_in("separated/builtin/a");
  band.pop_back();
  EXPECT_LT(max_difference(read_audio(folder / "separated/builtin/a (Karaoke).wav"),
                           sum_of_files(band).view().frame_range(11025, 22050)),
            1e-6);
  succeed("-n builtin --mix vocals=-12,drums=+3 --pitch -2 --speed 0.5 --end 0.25 --format ogg a.wav");
  EXPECT_EQ(read_audio(folder / "separated/builtin/a (Remix).ogg").frames(), 22050);
}

TEST_F(CommandLine, RendersAProject) {
  Project project{.source = song("a.wav"), .source_hash = "of other audio", .model = "builtin"};
  project.arrangement.strips["bass"].solo = true;
  save_project(folder / "edit.unbraid", project);
  write_bytes(folder / "broken.unbraid", "{");
  const Outcome outcome = run("-n builtin broken.unbraid edit.unbraid a.wav");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("broken.unbraid: "), HasSubstr("not the audio"), HasSubstr("2 split")));
  const fs::path out = folder / "separated/builtin";
  EXPECT_EQ(max_difference(read_audio(out / "edit (Mix).wav"), read_audio(out / "a/bass.wav")), 0);
  succeed("--stems all edit.unbraid");
  EXPECT_EQ(peak(read_audio(out / "edit/drums.wav")), 0);
}

TEST_F(CommandLine, ProjectsOfOneNameKeepApartAndTakeOverrides) {
  Project project{.source = song("a.wav"), .model = "builtin", .arrangement = {.speed = 0.5}};
  save_project(folder / "one/edit.unbraid", project);
  project.arrangement.strips["bass"].solo = true;
  save_project(folder / "two/edit.unbraid", project);
  succeed("--overwrite --speed 1 one/edit.unbraid two/edit.unbraid");
  EXPECT_EQ(names_under(folder / "separated").size(), 2);
  EXPECT_LT(
      max_difference(read_audio(folder / "separated/builtin/edit (Mix).wav"), read_audio(folder / "a.wav")),
      1e-5);
}

TEST_F(CommandLine, AddsListsUsesAndRemovesAModel) {
  song("a.wav");
  succeed("models add", {tiny_model, "mine", "--config", tiny_config});
  EXPECT_THAT(succeed("models list").out, testing::ContainsRegex("\nmine +installed"));
  EXPECT_EQ(events_in(succeed("models --json"), "model").back().at("model"), "mine");
  succeed("-n mine --offline --precision fast a.wav");
  EXPECT_LT(max_difference(sum_of_files(stems_in("separated/mine/a")), read_audio(folder / "a.wav")), 1e-5);
  succeed("models remove mine");
  EXPECT_NE(run("-n mine a.wav").exit_code, 0);
  EXPECT_THAT(run("models get scnet-large").err, HasSubstr("offline"));
}

TEST_F(CommandLine, ScoresAsATableOrAsJson) {
  fs::copy(song("set/solo/mixture.wav"), folder / "set/solo/other.wav");
  const nlohmann::json scored = events_in(succeed("score set -n builtin --no-split --json"), "song").at(0);
  succeed("-n builtin --no-split set/solo/mixture.wav");
  const double sdr = agreement_db(read_audio(folder / "set/solo/other.wav"),
                                  read_audio(folder / "separated/builtin/mixture/other.wav"));
  EXPECT_NEAR(scored.at("stems").at("other").at("sdr").get<double>(), sdr, 0.001);
  EXPECT_TRUE(scored.at("stems").at("bass").is_null());
  EXPECT_THAT(lines_of(succeed("score set -n builtin --no-split").out),
              ElementsAre(HasSubstr("vocals"), HasSubstr("no singer"),
                          AllOf(HasSubstr("median"), HasSubstr(fixed(sdr, 2)))));
}

}  // namespace
}  // namespace unbraid::test
