#include "model/recipe/recipe_file.h"

#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/gain_shelf.h"

namespace unbraid::test {
namespace {

TEST(RecipeFile, Version1OpensAndIsWrittenBackWhole) {
  const Recipe recipe = read_recipe(fixture("recipes/version-1.recipe.json"));
  EXPECT_EQ(recipe.stages.at(0).members.at(1), (Member{"voice", {{"vocals", 3}}}));
  const StemLayout layout = GainShelf().plan(recipe).layout;
  EXPECT_THAT(layout.leaf_ids(), testing::ElementsAre("kick", "kit", "bass", "other", "lead", "backing"));
  EXPECT_EQ(layout.at("backing").role, Role::other);
  EXPECT_EQ(parse_recipe(to_json(recipe)), recipe);
}

TEST(RecipeFile, ReadsWhatWindowsEditorsSave) {
  const std::string clean = contents_of(fixture("recipes/version-1.recipe.json"));
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : clean) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(parse_recipe(saved), parse_recipe(clean));
  EXPECT_EQ(recipe_name("a/My mix.Recipe.JSON"), "My mix");
}

TEST(RecipeFile, IsNeverMisreadInSilence) {
  const auto parsing = [](const std::string& stage) {
    return [stage] { parse_recipe(R"({"unbraid_recipe": 1, "stages": [)" + stage + "]}"); };
  };
  EXPECT_THAT(parsing(R"({"models": ["a"], "stem": ["bass"]})"), fails_with("\"stem\"", "stems"));
  EXPECT_THAT(parsing(R"({"models": ["a"], "models": ["b"]})"), fails_with("\"models\" is given twice"));
  EXPECT_THAT(parsing(R"({"models": "a"})"), fails_with("must be a list"));
  EXPECT_THAT(parsing(R"({"models": [{"name": "a", "weights": {"bass": -1}}]})"),
              fails_with("weight of bass"));
  EXPECT_THAT(parsing(R"({"models": [{"name": "a", "weights": {"bass": "1"}}]})"), fails_with("number"));
  EXPECT_THAT(parsing(R"({"models": ["a"], "remainder": {"id": "b", "role": "keys"}})"),
              fails_with("role", "keys"));
  EXPECT_THAT(parsing(R"({"models": ["a"],})"), fails_with("damaged", "line 1"));
  EXPECT_THAT(parsing(""), fails_with("\"stages\""));
  EXPECT_THAT([] { parse_recipe(R"({"unbraid_recipe": 2, "new": 1})"); },
              fails_with("format 2", "newer Unbraid"));
  EXPECT_THAT([] { parse_recipe("[]"); }, fails_with("is not a recipe"));
}

}  // namespace
}  // namespace unbraid::test
