// Ensembles, chains and models with other stems, through the whole program.

#include "model/weights/model_file.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/scnet_tensors.h"
#include "tests/support/signals.h"
#include "tests/support/sung_voices.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Recipes : public CommandLine {
 protected:
  Recipes() { song("a.wav", 1, 12'000); }

  /// Installs a tiny SCNet with random weights.
  void install(const std::string& name, std::vector<std::string> stems, Index width = 8) const {
    const scnet::Config config{.stems = std::move(stems),
                               .chunk_frames = 5000,
                               .fft_size = 256,
                               .hop = 64,
                               .dims = {4, width, 8},
                               .band_depths = {1, 1, 1},
                               .dual_path_layers = 0};
    write_model_file({std::string(scnet::kArchitecture), config.to_json(), random_scnet(config)},
                     folder / "new.safetensors");
    succeed("models add new.safetensors " + name);
  }

  AudioBuffer audio_of(const std::filesystem::path& file) const { return read_audio(folder / file); }

  AudioBuffer sum_of(const std::filesystem::path& track, const Words& stems) const {
    std::vector<std::filesystem::path> files;
    for (const std::string& stem : stems) files.push_back(folder / track / (stem + ".wav"));
    return sum_of_files(files);
  }

  const TemporaryFolder data;
  const ScopedVariable own_data{"XDG_DATA_HOME", data.path().string()};
  const Words four{"drums", "bass", "other", "vocals"};
};

TEST_F(Recipes, ARawEnsembleIsTheMeanOfItsMembers) {
  install("x", four);
  install("y", four, 12);
  for (const char* models : {"-n x", "-n y", "-n x --ensemble y"})
    succeed(concat(models, " --raw --float32 a.wav"));
  for (const std::string& stem : four) {
    AudioBuffer mean = sum_of("separated", {"x/a/" + stem, "y/a/" + stem});
    scale(mean, 0.5F);
    EXPECT_GT(agreement_db(mean, audio_of("separated/x+y/a/" + stem + ".wav")), 100) << stem;
    EXPECT_LT(agreement_db(mean, audio_of("separated/x/a/" + stem + ".wav")), 40) << stem;
  }
}

TEST_F(Recipes, AChainWritesItsLeavesWhichSumToTheSong) {
  install("x", four);
  succeed("-n builtin --then vocals=x --float32 a.wav");
  const std::filesystem::path track = "separated/builtin+vocals=x/a";
  const Words parts{"vocals_bass", "vocals_drums", "vocals_other", "vocals_vocals"};
  ASSERT_THAT(names_under(folder / track),
              ElementsAre("bass.wav", "drums.wav", "other.wav", "vocals_bass.wav", "vocals_drums.wav",
                          "vocals_other.wav", "vocals_vocals.wav"));
  AudioBuffer whole = sum_of(track, {"drums", "bass", "other"});
  add(sum_of(track, parts), whole);
  EXPECT_LT(max_difference(whole, audio_of("a.wav")), 1e-5);

  succeed("-n builtin+vocals=x --two-stems vocals --float32 -o two a.wav");
  EXPECT_LT(max_difference(sum_of(track, parts), audio_of("two/builtin+vocals=x/a/vocals.wav")), 1e-6);
  EXPECT_THAT(succeed("-n builtin+vocals=x --float32 a.wav").err, HasSubstr("1 skipped"));
}

TEST_F(Recipes, ASavedRecipeWorksWhereverAModelDoes) {
  install("x", four);
  succeed("models save mine -n x --ensemble builtin --then drums=x");
  EXPECT_THAT(succeed("models list").out, testing::ContainsRegex("mine +installed"));
  succeed("-n x --ensemble builtin --then drums=x --then bass=x --float32 a.wav");
  std::filesystem::copy(data / "unbraid/models/mine.recipe.json", folder / "shared.json");
  succeed("-n mine --then bass=x --float32 a.wav");
  succeed("-n shared.json --then bass=x --float32 a.wav");
  const Words leaves{"drums_bass", "bass_other", "vocals"};
  const AudioBuffer expected = sum_of("separated/x+builtin+drums=x+bass=x/a", leaves);
  EXPECT_EQ(max_difference(expected, sum_of("separated/mine+bass=x/a", leaves)), 0);
  EXPECT_EQ(max_difference(expected, sum_of("separated/shared+bass=x/a", leaves)), 0);

  EXPECT_THAT(run("models save mine -n mine --then bass=x").err, HasSubstr("cycle"));
  EXPECT_THAT(run("models save x -n builtin").err, HasSubstr("another model is called x"));
  EXPECT_THAT(run("models save loose -n new.safetensors").err, HasSubstr("models add"));
  succeed("models remove x");
  EXPECT_THAT(run("-n mine a.wav").err, HasSubstr("no model or file named \"x\""));
  succeed("models remove mine");
}

TEST_F(Recipes, OneThatCannotWorkIsRefusedBeforeAnyWork) {
  install("duo", {"left", "right"});
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"-n builtin --then piano=duo", "no stem called 'piano'"},
           {"-n scnet-large --ensemble duo", "no stem in common"},  // and not that it cannot be fetched
           {"--then vocals", "a stem and a model"},
           {"--then vocals=nothing", "no model or file named"}}) {
    const Outcome outcome = run(options + " a.wav");
    EXPECT_EQ(outcome.exit_code, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "separated"));
}

class OtherStems : public Recipes, public testing::WithParamInterface<std::vector<std::string>> {};

TEST_P(OtherStems, GoByRole) {
  const Words& stems = GetParam();
  install("m", stems);
  Words others(stems.begin() + 4, stems.end());
  others.push_back(stems[2]);
  succeed("-n m --float32 a.wav");

  succeed("-n m --float32 --mix karaoke a.wav");
  AudioBuffer whole = audio_of("separated/m/a (Karaoke).wav");
  add(sum_of("separated/m/a", {stems[3]}), whole);
  EXPECT_LT(max_difference(whole, audio_of("a.wav")), 1e-5);

  succeed("-n m --float32 --pitch 3 -o up a.wav");
  EXPECT_EQ(max_difference(sum_of("up/m/a", {stems[0]}), sum_of("separated/m/a", {stems[0]})), 0);
  EXPECT_LT(agreement_db(sum_of("up/m/a", {stems.back()}), sum_of("separated/m/a", {stems.back()})), 3);

  succeed("-n m --format stem --bitrate 320 a.wav");
  const std::vector<Words> streams{{stems[0]}, {stems[1]}, others, {stems[3]}};
  for (int stream = 0; stream < 4; ++stream) {
    // AAC blurs such noisy stems, so each stream is held against every other stem that it could be.
    const AudioBuffer heard = read_audio(folder / "separated/m/a.stem.mp4", 1 + stream);
    const double right = agreement_db(sum_of("separated/m/a", streams[stream]), heard);
    for (const std::string& stem : stems) {
      if (streams[stream] == Words{stem}) continue;
      EXPECT_GT(right, agreement_db(sum_of("separated/m/a", {stem}), heard) + 4) << stream << ' ' << stem;
    }
  }

  write_audio(folder / "duet.wav", sung_turns("b"));
  succeed("voices duet.wav --model m --count 1 --split --float32");
  succeed("duet.wav -n m --stems vocals --float32 -o whole");
  EXPECT_LT(max_difference(sum_of("separated/m/duet", {"singer1"}), sum_of("whole/m/duet", {stems[3]})),
            1e-6);
}

INSTANTIATE_TEST_SUITE_P(Models, OtherStems,
                         testing::Values(std::vector<std::string>{"Drums", "Bass", "Other", "Vocals"},
                                         std::vector<std::string>{"drums", "bass", "other", "vocals",
                                                                  "guitar", "piano"}));

}  // namespace
}  // namespace unbraid::test
