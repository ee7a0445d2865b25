#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/store/catalogue.h"
#include "model/store/check_result.h"
#include "model/store/model.h"

namespace unbraid {

/// One line of a list of models.
struct ModelListing {
  std::string name;
  bool installed = false;
  /// Only a published network has all of it. For a recipe, `bytes` and `licence` are those of its networks.
  CatalogueEntry published;
  bool is_recipe = false;
};

/// Where a network came from, which decides where it is kept.
enum class Provenance {
  downloaded,  // it can be fetched again
  added,
};

/// The installed models. A network is one safetensors file that carries its config, and a saved recipe is one
/// JSON file. A name may also be that of a recipe in the catalogue, or of a Combination. Any number of
/// processes may use it at once.
class ModelStore {
 public:
  /// By default, downloads are in `models` in the user's cache folder, and all else in `models` in their data
  /// folder. A given folder holds both.
  explicit ModelStore(const std::filesystem::path& folder = {}, Catalogue catalogue = load_catalogue());

  /// Where downloads are kept.
  const std::filesystem::path& folder() const { return downloads_; }
  const Catalogue& catalogue() const { return catalogue_; }

  /// The models that separate: `builtin`, then the catalogue's recipes and networks, then the user's own.
  std::vector<ModelListing> list() const;
  /// Whether the name stands for anything, installed or not.
  bool knows(std::string_view name) const;
  /// What a known name is made of, which may be just one model.
  std::optional<Combination> combination(std::string_view name) const;
  /// A recipe is installed once all of its networks are.
  bool is_installed(std::string_view name) const;
  /// Whether the name has a file of its own here, which remove() would delete.
  bool has_file(std::string_view name) const;

  /// What a name stands for. It reads no weights, and knows the catalogue's networks before they are fetched.
  std::variant<NetworkInfo, Recipe> look_up(const std::string& name) const;
  RecipePlan plan(std::string_view name) const;

  /// Text that changes whenever the model's weights or recipe may have, without loading it. Nothing if it is
  /// not installed.
  std::optional<std::string> revision(std::string_view name) const;

  /// Likewise, but it stays the same when the model is copied. A file of the first release is read whole for
  /// it.
  std::optional<std::string> content_hash(std::string_view name) const;

  /// The result that was kept, unless the model has changed since.
  std::optional<CheckResult> check_of(std::string_view name) const;
  /// Keeps the result beside its model. That of `builtin` is not kept.
  void keep_check(CheckResult result) const;
  /// What to tell the user whenever the model is used: that it or one of its networks failed. Usually empty.
  std::string warning_for(std::string_view name) const;

  /// Loads `builtin` or an installed model. It opens no socket. A network that the process already holds is
  /// shared, unless its file has changed. One for which `fast` fell short in its check runs in `exact`.
  /// `builtin` is not put to the chooser: for it, `fast` is known to be `int16`.
  Model load(std::string_view name, Precision precision = kDefaultPrecision,
             const ArithmeticChooser& choose = kept_arithmetic) const;
  LoadedNetwork load_network(const PlannedNetwork& network, Precision precision,
                             const ArithmeticChooser& choose = kept_arithmetic) const;
  /// The precision that a loaded network would have.
  Precision precision_for(std::string_view name, Precision asked) const;

  /// Replaces any model of that name.
  void install(std::string_view name, const ModelFile& file, Provenance provenance = Provenance::added) const;
  /// Replaces a saved recipe of that name, but nothing else. Throws if the recipe could not work.
  void save(std::string_view name, const Recipe& recipe) const;
  void remove(std::string_view name) const;

  /// The file that has this name, or else where a download of it would go. Throws if `name` could not be the
  /// name of an installed model.
  std::filesystem::path path_of(std::string_view name) const;

 private:
  /// Every file that could have the name, the one that counts first.
  std::vector<std::filesystem::path> places_of(std::string_view name) const;
  std::vector<std::filesystem::path> check_places_of(std::string_view name) const;
  /// Of a recipe's text, and of what `of_network` gives for each of its networks.
  using NetworkText = std::optional<std::string> (ModelStore::*)(std::string_view) const;
  std::optional<std::string> recipe_hash(std::string_view name, NetworkText of_network) const;
  bool knows_singly(std::string_view name) const;
  bool is_recipe(std::string_view name) const;
  ModelListing listing_of(const std::string& name) const;
  void keep_safe(std::string_view name) const;

  std::filesystem::path downloads_;
  std::filesystem::path own_;
  Catalogue catalogue_;
};

}  // namespace unbraid
