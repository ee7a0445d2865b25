#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/recipe/recipe.h"

namespace unbraid {

// The architectures of a voice encoder and of a beat tracker. Every other one separates.
constexpr std::string_view kEncoderArchitecture = "style";
constexpr std::string_view kAnalyserArchitecture = "beat_this";

/// One form in which a model's weights are published.
struct PublishedFile {
  std::int64_t bytes = 0;
  std::string sha256;
  std::vector<std::string> urls;  // in the order to try them
};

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
  /// The same weights in other files, which are fetched if the first cannot be.
  std::vector<PublishedFile> other_files;
  std::string signature;  // what Demucs calls it
  /// GFLOP of large matrix products that take as long as it does over a second of a chunk; 0 if it is not
  /// known.
  double work = 0;

  bool is_encoder() const { return architecture == kEncoderArchitecture; }
  bool is_analyser() const { return architecture == kAnalyserArchitecture; }
  bool separates() const { return !is_encoder() && !is_analyser(); }
  /// The first file, and then the others.
  std::vector<PublishedFile> files() const;
  /// Whether the licence is known to let anybody do anything with the weights, as MIT's does.
  bool is_permissive() const;
  /// A sentence for the user, without its full stop.
  std::string licence_text() const;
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
  const CatalogueEntry* find_by_signature(std::string_view signature) const;
  const Recipe* find_recipe(std::string_view name) const;
  bool has_encoder(std::string_view name) const;
  bool has_analyser(std::string_view name) const;
  /// False only for its encoders and analysers.
  bool may_separate(std::string_view name) const { return !has_encoder(name) && !has_analyser(name); }
};

/// The catalogue that is compiled in, or the one in the file that UNBRAID_CATALOGUE names.
Catalogue load_catalogue();

}  // namespace unbraid
