#include "model/import/request_plan.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "model/import/import_model.h"
#include "model/recipe/recipe_file.h"

namespace unbraid {

bool looks_like_path(const std::string& name) {
  return file_id(name) || name.find_first_of("/.") != std::string::npos;
}

Error unknown_model(const ModelStore& store, std::string_view name) {
  std::vector<std::string> names;
  for (const ModelListing& model : store.list()) names.push_back(model.name);
  return Error(
      concat("there is no model or file named \"", printable(name), "\"; the models are ", join(names, ", ")),
      Error::Kind::usage);
}

RequestPlan::RequestPlan(const ModelStore& store, const ModelRequest& request)
    : store_(store), precision_(request.precision) {
  const bool alone = request.ensemble.empty() && request.splits.empty();
  may_shadow_ = alone && !is_recipe_file(request.name);
  combination_.models.push_back(take(request.name, request.config));
  for (const std::string& model : request.ensemble) combination_.models.push_back(take(model, {}));
  for (const Split& split : request.splits)
    combination_.splits.push_back({split.stem, take(split.model, {})});
  plan_ = plan_recipe(combination_.recipe(), [this](const std::string& name) { return look_up(name); });
}

std::string RequestPlan::take(const std::string& name, const std::filesystem::path& config) {
  const bool known = store_.knows(name);
  const bool is_file = known ? file_id(name) && !config.empty() : looks_like_path(name);
  if (!config.empty() && (is_file ? is_recipe_file(name) : known)) throw misplaced_config();
  if (!is_file) return name;
  if (is_recipe_file(name)) {
    std::string own = unused_name(recipe_name(name));
    recipes_[own] = read_recipe(name);
    return own;
  }
  ImportedModel imported = import_model(name, config, store_.catalogue(), precision_);
  if (!imported.notice.empty()) notices_.push_back(imported.notice);
  std::string own = unused_name(imported.model.name);
  imported.model.name = own;
  networks_[own] = std::move(imported.model);
  return own;
}

/// Checkpoints often share a name such as "model", and a recipe's own names are always the store's.
std::string RequestPlan::unused_name(const std::string& wanted) const {
  const auto is_taken = [this](const std::string& name) {
    return networks_.contains(name) || recipes_.contains(name) || (!may_shadow_ && store_.knows(name));
  };
  std::string name = wanted;
  for (int number = 2; is_taken(name); ++number) name = concat(wanted, '-', number);
  return name;
}

std::variant<NetworkInfo, Recipe> RequestPlan::look_up(const std::string& name) const {
  if (const auto found = networks_.find(name); found != networks_.end()) return found->second.network->info();
  if (const auto found = recipes_.find(name); found != recipes_.end()) return found->second;
  if (!store_.knows(name)) throw unknown_model(store_, name);
  return store_.look_up(name);
}

std::vector<std::string> RequestPlan::stored_networks() const {
  std::vector<std::string> names;
  for (const PlannedNetwork& network : plan_.networks) {
    if (!networks_.contains(network.name)) names.push_back(network.name);
  }
  return names;
}

Model RequestPlan::load() const {
  std::vector<LoadedNetwork> networks;
  for (const PlannedNetwork& network : plan_.networks) {
    const auto given = networks_.find(network.name);
    networks.push_back(given != networks_.end() ? given->second : store_.load_network(network, precision_));
  }
  return {combination_.name(), plan_, std::move(networks)};
}

Error misplaced_config() {
  return Error("--config goes with the path of a model file; a model with a name has its own",
               Error::Kind::usage);
}

}  // namespace unbraid
