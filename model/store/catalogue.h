#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/recipe/recipe.h"

namespace unbraid {

/// The architecture of a voice encoder. Every other one separates.
constexpr std::string_view kEncoderArchitecture = "style";

/// A published model that the product knows how to fetch and run.
struct CatalogueEntry {
  std::string name;
  std::string description;
  std::string licence;
  std::optional<double> sdr;  // dB: the publisher's mean over the MUSDB18 test set
  std::int64_t bytes = 0;
  std::string sha256;
  std::vector<std::string> urls;  // in the order to try them
  std::string architecture;
  std::string config;  // JSON, as a model file carries it

  bool is_encoder() const { return architecture == kEncoderArchitecture; }
};

/// A recipe of published networks, under a name of its own.
struct CatalogueRecipe {
  std::string name;
  Recipe recipe;
};

struct Catalogue {
  std::vector<CatalogueEntry> entries;
  std::vector<CatalogueRecipe> recipes;

  /// Null if there is none.
  const CatalogueEntry* find(std::string_view name) const;
  const CatalogueEntry* find_by_hash(std::string_view sha256) const;
  const Recipe* find_recipe(std::string_view name) const;
  bool has_encoder(std::string_view name) const;
};

/// The catalogue that is compiled in, or the one in the file that UNBRAID_CATALOGUE names.
Catalogue load_catalogue();

}  // namespace unbraid
