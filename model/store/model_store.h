#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/store/catalogue.h"
#include "model/store/model.h"

namespace unbraid {

/// One line of a list of models.
struct ModelListing {
  std::string name;
  bool installed = false;
  CatalogueEntry published;  // empty for `builtin` and for the user's own, but for `description` and `bytes`
};

/// A folder of installed models, each one safetensors file that carries its config. Any number of processes
/// may use it at once.
class ModelStore {
 public:
  /// By default, `models` in the user's cache folder.
  explicit ModelStore(std::filesystem::path folder = {}, Catalogue catalogue = load_catalogue());

  const std::filesystem::path& folder() const { return folder_; }
  const Catalogue& catalogue() const { return catalogue_; }

  /// The models that separate: `builtin`, then the catalogue's, then the user's own.
  std::vector<ModelListing> list() const;
  bool is_installed(std::string_view name) const;

  /// Text that changes whenever the model's weights may have, without loading it. Nothing if it is not
  /// installed.
  std::optional<std::string> revision(std::string_view name) const;

  /// Loads `builtin` or an installed model. Opens no socket.
  Model load(std::string_view name, Precision precision = kDefaultPrecision) const;

  /// Replaces any model of that name.
  void install(std::string_view name, const ModelFile& file) const;
  void remove(std::string_view name) const;

  /// Throws if `name` could not be the name of an installed model.
  std::filesystem::path path_of(std::string_view name) const;

 private:
  std::filesystem::path folder_;
  Catalogue catalogue_;
};

}  // namespace unbraid
