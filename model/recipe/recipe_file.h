#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/recipe/recipe.h"

// A recipe as JSON. docs/recipes.md describes the format.

namespace unbraid {

constexpr int kRecipeFormatVersion = 1;
constexpr std::string_view kRecipeExtension = ".recipe.json";

/// Throws for a newer version, and for a member that it does not know, which may be a misspelt one.
Recipe parse_recipe(std::string_view text);
std::string to_json(const Recipe& recipe);

/// By its extension, which any JSON file has.
bool is_recipe_file(const std::filesystem::path& path);
/// The file's name without its extension, of which ".recipe" counts as a part.
std::string recipe_name(const std::filesystem::path& path);

Recipe read_recipe(const std::filesystem::path& path);

}  // namespace unbraid
