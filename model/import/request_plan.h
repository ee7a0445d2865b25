#pragma once

#include <map>

#include "dsp/base/error.h"
#include "model/import/obtain.h"

namespace unbraid {

/// Whether a name that the store does not know is meant as a file.
bool looks_like_path(const std::string& name);

/// Lists what would do.
Error unknown_model(const ModelStore& store, std::string_view name);

Error misplaced_config();

/// A request with its files read and its recipe checked, before anything is fetched or an installed network
/// loaded. The store must outlive it.
class RequestPlan {
 public:
  /// The request's name is not empty.
  RequestPlan(const ModelStore& store, const ModelRequest& request);

  const Combination& combination() const { return combination_; }
  const RecipePlan& plan() const { return plan_; }
  /// What had to be assumed about the files, for the user.
  const std::vector<std::string>& notices() const { return notices_; }
  bool reads_files() const { return !networks_.empty() || !recipes_.empty(); }
  /// Those of its networks that come from the store.
  std::vector<std::string> stored_networks() const;

  /// The same, and then the store's recipes that it is or names.
  std::vector<std::string> stored_models() const;
  /// Null if the network comes from the store.
  const ModelFile* file_of(const std::string& network) const;

  /// All of stored_networks() must be installed.
  Model load(const ArithmeticChooser& choose) const;

 private:
  struct GivenNetwork {
    std::filesystem::path path;
    ModelFile file;
  };

  /// Returns the name that the model has in the recipe.
  std::string take(const std::string& name, const std::filesystem::path& config);
  std::string take_network(const std::filesystem::path& path, const std::filesystem::path& config);
  std::string take_bag(const std::filesystem::path& path);
  std::string unused_name(const std::string& wanted) const;
  std::variant<NetworkInfo, Recipe> look_up(const std::string& name) const;

  const ModelStore& store_;
  Precision precision_;
  Placement placement_;
  bool may_shadow_ = false;  // a file may have a name that the store knows, since nothing else is used
  // From files.
  std::map<std::string, GivenNetwork> networks_;
  std::map<std::string, Recipe> recipes_;
  std::vector<std::string> notices_;
  Combination combination_;
  RecipePlan plan_;
};

}  // namespace unbraid
