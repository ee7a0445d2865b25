// How stems are judged, and how results are kept. tests/models runs whole checks.

#include <gmock/gmock.h>

#include <set>

#include "dsp/os/atomic_file.h"
#include "model/check/scoring.h"
#include "model/check/true_stems.h"
#include "model/store/arithmetic_trial.h"
#include "model/store/model_summary.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

using check::Parts;
using testing::ElementsAre;
using testing::HasSubstr;

RecipePlan plan_of(std::vector<std::string> stems, std::string remainder = {}) {
  const NetworkInfo info{.stems = std::move(stems), .remainder = std::move(remainder)};
  return plan_model("any", [&](const std::string&) -> std::variant<NetworkInfo, Recipe> { return info; });
}

/// As if a model had given exactly these sums of parts.
CheckResult judge_parts(const RecipePlan& plan, const std::vector<Parts>& leaves) {
  static const check::Clip kClip;
  AudioBuffer audio(2 * static_cast<int>(leaves.size()), check::kClipFrames);
  for (int leaf = 0; leaf < std::ssize(leaves); ++leaf)
    copy(kClip.mix_of(leaves[leaf]), audio.view().channel_range(2 * leaf, 2));
  return check::judge(kClip, plan, audio);
}

std::vector<Parts> true_parts(const RecipePlan& plan) {
  std::vector<Parts> parts;
  for (const check::TrueStem& stem : check::true_stems(plan)) parts.push_back(stem.parts);
  return parts;
}

class Checking : public testing::Test {
 protected:
  const test::TemporaryFolder folder;
  const ModelStore store{folder.path()};
};

TEST(Check, TurningTheMixDownIsNoSeparation) {
  const CheckResult result =
      judge_parts(plan_of({"vocals"}, "other"), {check::kEverything, check::kEverything});
  EXPECT_THAT(result.cause, HasSubstr("no better than the untouched mix for vocals"));
}

TEST(Check, AMissedPianoIsForgivenButNotOneThatIsTakenForTheGuitar) {
  using namespace check;
  const RecipePlan six = plan_of({"drums", "bass", "other", "vocals", "guitar", "piano"});
  EXPECT_EQ(judge_parts(six, {kDrums, kBass, kStrings | kPiano, kVocals, kGuitar, 0}).verdict,
            Verdict::passed);
  EXPECT_EQ(judge_parts(six, {kDrums, kBass, kStrings, kVocals, kPiano, kGuitar}).cause,
            "guitar and piano are swapped");
}

TEST(Check, EachKindOfModelHearsItsOwnInputAndIsHeldToItsOwnStems) {
  using namespace check;
  const RecipePlan kit = plan_of({"Kick", "Snare", "Toms", "HH", "Ride", "Crash"});
  EXPECT_EQ(input_for(kit), kDrums);
  EXPECT_THAT(true_parts(kit), ElementsAre(kKick, kSnare, kToms, kHiHat, 0, kCrash));
  EXPECT_EQ(true_parts(plan_of({"kick", "cymbals"})).back(), kHiHat | kCrash);
  EXPECT_EQ(true_parts(plan_of({"hh", "cymbals"})).back(), kCrash);

  const RecipePlan dry = plan_of({"No Reverb"}, "other");
  EXPECT_EQ(input_for(dry), kVocals);
  EXPECT_THAT(true_parts(dry), ElementsAre(kDryVoice, kReverb));
  EXPECT_THAT(true_parts(plan_of({"Instrumental"}, "Vocals")), ElementsAre(kEverything & ~kVocals, kVocals));
}

TEST(Check, StemsThatTheClipLacksAreNotScoredAndNorIsWhatTheyLeave) {
  const CheckResult result = judge_parts(plan_of({"crowd"}, "other"), {0, check::kEverything});
  EXPECT_EQ(result.verdict, Verdict::unscored);
  EXPECT_THAT(result.unscored, ElementsAre("crowd", "other"));
  EXPECT_THAT(describe(result), HasSubstr("cannot score"));
}

TEST(Check, OfMega53ItTakesStemsThatDoNotOverlap) {
  const auto info = std::get<NetworkInfo>(ModelStore().look_up("mega-53"));
  EXPECT_THAT(check::stems_to_check(info.stems),
              ElementsAre("bass", "drums", "guitar", "keys", "lead-vocal", "strings"));
}

TEST(ArithmeticTrial, ChoosesTheFirstThatStaysCloseOnceAllBeforeItAreTried) {
  using enum Precision;
  const auto choice_of = [](const ArithmeticTrial& trial) { return trial.choice({int8, int16}); };
  EXPECT_EQ(choice_of({{{int16, 70}}}), std::nullopt);
  EXPECT_EQ(choice_of({{{int8, 40}}}), int8);
  EXPECT_EQ(choice_of({{{int8, 39.9}}}), std::nullopt);
  EXPECT_EQ(choice_of({{{int8, 39.9}, {int16, 40}}}), int16);
  EXPECT_EQ(choice_of({{{int8, 20}, {int16, 39.9}}}), exact);
}

TEST_F(Checking, TheArithmeticEntersTheKeyOfCachedStemsButNotThatOfAJob) {
  std::filesystem::copy(test::fixture("models/version-1.safetensors"), folder.path());
  std::set<std::string> cache_keys;
  std::set<std::string> job_keys;
  for (const Precision arithmetic : {Precision::int8, Precision::int16, Precision::exact}) {
    const Model model = store.load("version-1", Precision::fast, [=](auto&&...) { return arithmetic; });
    cache_keys.insert(model.cache_key({}));
    job_keys.insert(model.job_key({}));
    EXPECT_EQ(model.cache_key({}), store.load("version-1", arithmetic).cache_key({}));
    EXPECT_NE(model.job_key({}), store.load("version-1", arithmetic).job_key({}));
  }
  EXPECT_EQ(cache_keys.size(), 3);
  EXPECT_EQ(job_keys.size(), 1);
}

TEST_F(Checking, Version1OfAResultIsReadAndObeyed) {
  for (const char* file : {"models/version-1.safetensors", "checks/version-1.check"})
    std::filesystem::copy(test::fixture(file), folder.path());
  const std::optional<CheckResult> kept = store.check_of("version-1");
  ASSERT_TRUE(kept);
  EXPECT_EQ(kept->scores.at(0).gain(), -12.5);
  EXPECT_THAT(store.warning_for("version-1"), HasSubstr("no better than the untouched mix"));
  EXPECT_THAT(store.warning_for("builtin+vocals=version-1"), HasSubstr("version-1 failed"));
  EXPECT_EQ(store.load("version-1", Precision::fast).networks.front().precision, Precision::exact);
  EXPECT_TRUE(summarise(store, "version-1").song_seconds);

  store.keep_check(*kept);
  EXPECT_EQ(test::contents_of(folder / "version-1.check"),
            test::contents_of(test::fixture("checks/version-1.check")));
  store.remove("version-1");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(Checking, AResultForOtherWeightsOrInAnUnknownFormCountsAsNone) {
  const std::string text = test::contents_of(test::fixture("checks/version-1.check"));
  std::filesystem::copy(test::fixture("models/version-1.safetensors"), folder.path());
  const auto with = [&](std::string_view from, std::string_view to) {
    return std::string(text).replace(text.find(from), from.size(), to);
  };
  for (const std::string& other :
       {with("d7152", "00000"), with("check\": 1", "check\": 2"), text.substr(0, 50)}) {
    write_file_atomically(folder / "version-1.check", other);
    EXPECT_FALSE(store.check_of("version-1"));
    EXPECT_EQ(store.load("version-1", Precision::fast).networks.front().precision, Precision::fast);
  }
}

TEST(Agreement, IsThatOfTheWorstStemUnlessThatIsNearlySilent) {
  const auto agreement_with = [](float quiet, float error) {
    AudioBuffer reference(2, 1);
    reference[0][0] = 1;
    reference[1][0] = quiet;
    AudioBuffer other = reference;
    other[1][0] += error;
    return check::agreement_of(reference, other);
  };
  EXPECT_NEAR(agreement_with(0.1F, 0.001F), 40, 0.01);
  EXPECT_NEAR(agreement_with(0, 0.001F), 30, 0.01);
}

}  // namespace
}  // namespace unbraid
