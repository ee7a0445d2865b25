#include "dsp/base/text.h"
#include "tests/support/errors.h"
#include "tests/support/gain_shelf.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

class Planning : public testing::Test, protected GainShelf {
 protected:
  StemLayout layout_of(std::vector<std::string> ensemble, std::vector<Split> splits = {}) const {
    return model(std::move(ensemble), std::move(splits)).layout();
  }

  auto planning(const Recipe& recipe) const {
    return [this, recipe] { plan(recipe); };
  }
};

TEST_F(Planning, APartWhoseNameIsTakenGetsItsParents) {
  const StemLayout layout = layout_of({"four"}, {{"VOCALS", "Four"}, {"drums", "kit"}});
  EXPECT_THAT(layout.leaf_ids(), ElementsAre("kick", "snare", "toms", "bass", "other", "vocals_Vocals",
                                             "vocals_Other", "vocals_Bass", "vocals_Drums"));
  EXPECT_THAT(layout.leaves_with(Role::drums), ElementsAre(0, 1, 2));
  EXPECT_THAT(layout.heads_of(Role::vocals), ElementsAre("vocals"));
}

TEST_F(Planning, ALoneStemGetsARemainderWhosePartsKeepTheirOwnRoles) {
  EXPECT_THAT(layout_of({"voice"}).ids(), ElementsAre("vocals", "instrumental"));
  const StemLayout layout = layout_of({"voice"}, {{"instrumental", "four"}});
  EXPECT_THAT(layout.leaf_ids(), ElementsAre("vocals", "drums", "bass", "other", "instrumental_vocals"));
  EXPECT_THAT(layout.heads_of(Role::drums), ElementsAre("drums"));
  EXPECT_THAT(layout.heads_of(Role::vocals), ElementsAre("vocals", "instrumental_vocals"));
}

TEST_F(Planning, ARecipeWorksWhereverANetworkDoes) {
  const Stage lead{.input = "vocals",
                   .members = {{"voice"}},
                   .stems = {{.id = "lead", .from = "vocals"}},
                   .remainder = StemChoice{"backing"}};
  recipes["singers"] = {.stages = {{.members = {{"voice"}}}, lead}};
  EXPECT_THAT(layout_of({"singers"}).leaf_ids(), ElementsAre("lead", "backing", "instrumental"));
  EXPECT_THAT(layout_of({"singers", "four"}, {{"instrumental", "kit"}}).leaf_ids(),
              ElementsAre("lead", "backing", "kick", "snare", "toms"));
  // Given the vocals, it skips the stage that would find them.
  const Model split = model({"four"}, {{"vocals", "singers"}});
  EXPECT_THAT(split.layout().leaf_ids(), ElementsAre("drums", "bass", "other", "lead", "backing"));
  EXPECT_THAT(split.layout().leaves_with(Role::vocals), ElementsAre(3, 4));
  EXPECT_EQ(split.plan.stages.size(), 2);
}

TEST_F(Planning, TakesAFewStemsOfANetworkThatHasTooMany) {
  std::vector<std::string> stems(53);
  for (std::size_t index = 0; index < stems.size(); ++index) stems[index] = concat("s", index);
  add("many", stems, std::vector(stems.size(), 0.1F));
  EXPECT_THAT([this] { layout_of({"many"}); }, fails_with("53 stems", "limit is 32"));
  EXPECT_THAT([this] { layout_of({"four"}, {{"other", "many"}}); }, fails_with("56 stems"));
  const RecipePlan few = plan({.stages = {{.members = {{"many"}}, .stems = {{"s40"}, {"s7"}}}}});
  EXPECT_THAT(few.layout.ids(), ElementsAre("s40", "s7", "rest"));
  EXPECT_THAT(few.networks.at(0).stems, ElementsAre("s7", "s40"));
}

TEST_F(Planning, RefusesWhatCannotWorkWithItsCause) {
  EXPECT_THAT([this] { layout_of({"four"}, {{"piano", "kit"}}); }, fails_with("'piano'", "drums, bass"));
  EXPECT_THAT([this] { layout_of({"four", "kit"}); }, fails_with("four", "kit", "no stem in common"));
  EXPECT_THAT([this] { layout_of({"four"}, {{"drums", "kit"}, {"drums", "four"}}); },
              fails_with("split twice"));
  EXPECT_THAT([this] { layout_of(std::vector<std::string>(17, "four")); }, fails_with("1 to 16 models"));
  EXPECT_THAT(planning({}), fails_with("needs a stage"));

  const Stage first{.members = {{"four"}}};
  EXPECT_THAT(planning({{first, first}}), fails_with("only the first stage"));
  EXPECT_THAT(planning({{{.members = {{"four"}}, .stems = {{"piano"}}}}}),
              fails_with("four has no stem", "piano"));
  EXPECT_THAT(planning({{{.members = {{"four"}}, .stems = {{"bass"}, {"low", "bass"}}}}}),
              fails_with("taken twice"));
  EXPECT_THAT(planning({{{.members = {{"four"}}, .stems = {{"../up", "bass"}}}}}),
              fails_with("name of a file"));
  EXPECT_THAT(planning({{{.members = {{"four"}}, .stems = {{"bass"}}, .remainder = StemChoice{"Bass"}}}}),
              fails_with("same name"));
  EXPECT_THAT(planning({{{.members = {{"four"}, {"six", {{"vocal", 1}}}}}}}),
              fails_with("weight for 'vocal'"));
  EXPECT_THAT(planning({{{.members = {{"four", {{"bass", 1}}}}}}}),
              fails_with("no model has a weight", "drums"));
}

TEST_F(Planning, RefusesACycle) {
  recipes["a"] = Combination{{"four"}, {{"drums", "b"}}}.recipe();
  recipes["b"] = Combination{{"kit", "a"}}.recipe();
  EXPECT_THAT([this] { layout_of({"a"}); }, fails_with("cycle", "a uses b uses a"));
  const Stage second{.input = "y", .members = {{"voice"}}, .stems = {{"x", "vocals"}}};
  const Stage third{.input = "x", .members = {{"voice"}}, .stems = {{"y", "vocals"}}};
  EXPECT_THAT(planning({{{.members = {{"four"}}}, second, third}}), fails_with("stage 2 splits y", "cycle"));
}

TEST(Combination, IsFoundAgainByItsName) {
  const auto is_known = [](std::string_view name) { return name == "a" || name == "b+" || name == "c=1+d"; };
  for (const Combination& combination : {Combination{{"a"}}, Combination{{"b+", "c=1+d", "a"}},
                                         Combination{{"a"}, {{"vocals", "b+"}, {"x y", "c=1+d"}}}})
    EXPECT_EQ(Combination::named(combination.name(), is_known), combination) << combination.name();
  for (const char* name : {"", "a+", "+a", "a+e", "vocals=a", "a+=a", "a+vocals=", "a+vocals=a+a"})
    EXPECT_EQ(Combination::named(name, is_known), std::nullopt) << name;
}

}  // namespace
}  // namespace unbraid::test
