#include <nlohmann/json.hpp>

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"
#include "tests/support/sung_voices.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class VoiceCommands : public CommandLine {
 protected:
  void sing(const std::filesystem::path& name, std::string_view turns, unsigned seed = 1) const {
    write_audio(folder / name, sung_turns(turns, seed));
  }
};

TEST_F(VoiceCommands, VoicesPrintsAudacityLabels) {
  sing("duet.wav", "bsbs");
  const std::vector<std::string> labels = lines_of(succeed("voices duet.wav --no-separate").out);
  ASSERT_EQ(labels.size(), 4);
  for (int turn = 0; turn < 4; ++turn) {
    EXPECT_THAT(labels[turn], testing::MatchesRegex(concat("[0-9.]+\t[0-9.]+\tSinger ", 1 + turn % 2)));
    EXPECT_NEAR(std::stod(labels[turn]), 4 * turn, 0.1);
  }
  EXPECT_THAT(lines_of(succeed("voices duet.wav --no-separate --count 1").out), ElementsAre(EndsWith("1")));
  EXPECT_NEAR(std::stod(succeed("voices duet.wav --no-separate --start 0:04").out), 4, 0.1);
}

TEST_F(VoiceCommands, TheSingersStemsSumToTheVocals) {
  AudioBuffer song = sung_turns("bs");
  add(noise(1, song.frames(), 1, 0.005F), song);
  write_audio(folder / "duet.wav", song);
  succeed("voices duet.wav --model builtin --count 2 --split --float32");
  succeed("duet.wav -n builtin --stems vocals --float32 -o whole");
  const std::filesystem::path first = folder / "separated/builtin/duet/singer1.wav";
  const std::filesystem::path second = folder / "separated/builtin/duet/singer2.wav";
  EXPECT_LT(
      max_difference(read_audio(folder / "whole/builtin/duet/vocals.wav"), sum_of_files({first, second})),
      1e-6);
  EXPECT_GT(peak(read_audio(first)), 0.02);
  EXPECT_GT(peak(read_audio(second)), 0.02);
}

TEST_F(VoiceCommands, StyleWritesWhatItPrints) {
  sing("bass.wav", "b");
  const auto event = nlohmann::json::parse(succeed("style bass.wav --no-separate -o bass.npy --json").out);
  const Array<float> vector = read_npy(folder / "bass.npy");
  EXPECT_THAT(vector.shape, ElementsAre(1, 256));
  EXPECT_EQ(event["vector"].get<std::vector<float>>(), vector.values);
  EXPECT_EQ(event["encoder"], "builtin");
}

TEST_F(VoiceCommands, NoVoiceGivesAMessageAndNoFile) {
  write_audio(folder / "silence.wav", AudioBuffer(2, 3 * 44100));
  write_audio(folder / "short.wav", sung_turns("s").view().frame_range(0, 40000));
  write_audio(folder / "hum.wav", tone(2, 3 * 44100, 55, 44100));
  for (const std::string input : {"silence.wav --no-separate", "short.wav --no-separate", "hum.wav"}) {
    for (const std::string words : {"style -o out.npy --model builtin ", "voices --model builtin "}) {
      const Outcome outcome = run(words + input);
      EXPECT_EQ(outcome.exit_code, 1) << words << input;
      EXPECT_THAT(lines_of(outcome.err), ElementsAre(HasSubstr(".wav: has no voice")));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "out.npy"));
  succeed("style hum.wav --no-separate -o out.npy");
}

TEST_F(VoiceCommands, SimilarRanksWhatItCanAndRemembersIt) {
  sing("query.wav", "s");
  sing("library/a bass.wav", "b", 2);
  sing("library/deep/soprano.wav", "s", 3);
  write_audio(folder / "library/silence.wav", AudioBuffer(1, 50000));
  const std::string ranking = succeed("similar query.wav library --no-separate").out;
  EXPECT_THAT(lines_of(ranking),
              ElementsAre(EndsWith("\tlibrary/deep/soprano.wav"), EndsWith("\tlibrary/a bass.wav")));

  // Every entry becomes the query's own vector, so a search that reads the cache finds only perfect matches.
  succeed("style query.wav --no-separate -o query.npy");
  EXPECT_EQ(succeed("similar query.npy library --no-separate").out, ranking);
  for (const std::string& name : names_under(cache / "unbraid/voices"))
    write_bytes(cache / "unbraid/voices" / name, contents_of(folder / "query.npy"));
  write_bytes(folder / "library/broken.mp3", "not audio");
  sing("library/a bass.wav", "bb", 4);
  const Outcome second = run("similar query.wav library --no-separate");
  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.err, HasSubstr("broken.mp3"));
  EXPECT_THAT(lines_of(second.out),
              ElementsAre("1.0000\tlibrary/deep/soprano.wav", "1.0000\tlibrary/silence.wav",
                          testing::MatchesRegex("-?0.*a bass.wav")));
}

TEST_F(VoiceCommands, EncodersAndSeparatorsAreNotMixedUp) {
  sing("bass.wav", "b");
  EXPECT_THAT(run("similar --no-separate", {fixture("voices/version-1.npy"), "."}).err,
              HasSubstr("cannot be compared"));
  EXPECT_THAT(run("bass.wav -n styletts2").err, HasSubstr("does not separate"));
  EXPECT_THAT(run("style bass.wav --json -n scnet-small").err, HasSubstr("builtin, styletts2"));
  EXPECT_THAT(run("style bass.wav --json -n", {tiny_model}).err, HasSubstr("is not a voice encoder"));
  EXPECT_THAT(run("style bass.wav -o bass.wav").err, HasSubstr("never replaced"));
}

}  // namespace
}  // namespace unbraid::test
