#include "model/import/request_plan.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "model/import/config_search.h"
#include "model/import/demucs_bag.h"
#include "model/import/import_model.h"
#include "model/recipe/recipe_file.h"
#include "model/store/families.h"

namespace unbraid {
namespace {

void refuse_too_many_stems(const std::string& name, const std::variant<NetworkInfo, Recipe>& meaning) {
  const auto* const info = std::get_if<NetworkInfo>(&meaning);
  if (info == nullptr || std::ssize(info->stems) <= kMaxStems) return;
  throw Error(concat(printable(name), " has ", info->stems.size(), " stems, and the limit is ", kMaxStems,
                     "; take some of them with a recipe, as six-stems does. They are ",
                     printable(join(info->stems, ", "))),
              Error::Kind::usage);
}

}  // namespace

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
    : store_(store), precision_(request.precision), placement_(request.placement) {
  const bool alone = request.ensemble.empty() && request.splits.empty();
  may_shadow_ = alone && !is_recipe_file(request.name);
  combination_.models.push_back(take(request.name, request.config));
  for (const std::string& model : request.ensemble) combination_.models.push_back(take(model, {}));
  for (const Split& split : request.splits)
    combination_.splits.push_back({split.stem, take(split.model, {})});
  if (alone) refuse_too_many_stems(combination_.models.front(), look_up(combination_.models.front()));
  plan_ = plan_recipe(combination_.recipe(), [this](const std::string& name) { return look_up(name); });
}

std::string RequestPlan::take(const std::string& name, const std::filesystem::path& config) {
  const bool known = store_.knows(name);
  const bool is_file = known ? file_id(name) && !config.empty() : looks_like_path(name);
  if (!config.empty() && (is_file ? is_recipe_file(name) || is_named_as_yaml(name) : known))
    throw misplaced_config();
  if (!is_file) return name;
  if (is_recipe_file(name)) {
    std::string own = unused_name(recipe_name(name));
    recipes_[own] = read_recipe(name);
    return own;
  }
  return is_named_as_yaml(name) ? take_bag(name) : take_network(name, config);
}

std::string RequestPlan::take_network(const std::filesystem::path& path,
                                      const std::filesystem::path& config) {
  ImportedFile imported = import_file(path, config, published_as(path, store_.catalogue()));
  naming_file(path, [&] { family_of(imported.file.architecture).describe(imported.file.config); });
  if (!imported.notice.empty()) notices_.push_back(imported.notice);
  std::string own = unused_name(imported.name);
  networks_[own] = {.path = path, .file = std::move(imported.file)};
  return own;
}

std::string RequestPlan::take_bag(const std::filesystem::path& path) {
  const DemucsBag bag = read_demucs_bag(path);
  if (!bag.notice.empty()) notices_.push_back(bag.notice);
  std::string own = unused_name(recipe_name(path));
  recipes_[own] = {};  // the name is the bag's, even if one of its networks is published under it
  std::vector<std::string> models;
  models.reserve(bag.files.size());
  for (const std::filesystem::path& file : bag.files) models.push_back(take_network(file, {}));
  const std::vector<std::string> stems = std::get<NetworkInfo>(look_up(models.front())).stems;
  recipes_[own] = naming_file(path, [&] { return bag.recipe(models, stems); });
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
  if (const ModelFile* const file = file_of(name))
    return family_of(file->architecture).describe(file->config);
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

std::vector<std::string> RequestPlan::stored_models() const {
  std::vector<std::string> names = stored_networks();
  const auto take_recipe = [&](const std::string& name) {
    const bool listed = std::ranges::count(names, name) > 0;
    if (!listed && !networks_.contains(name) && !recipes_.contains(name)) names.push_back(name);
  };
  for (const std::string& name : combination_.models) take_recipe(name);
  if (!reads_files()) take_recipe(combination_.name());
  return names;
}

const ModelFile* RequestPlan::file_of(const std::string& network) const {
  const auto given = networks_.find(network);
  return given != networks_.end() ? &given->second.file : nullptr;
}

Model RequestPlan::load(const ArithmeticChooser& choose) const {
  std::vector<LoadedNetwork> networks;
  for (const PlannedNetwork& network : plan_.networks) {
    const auto given = networks_.find(network.name);
    if (given == networks_.end()) {
      networks.push_back(load_placed(store_, network, precision_, placement_, choose));
      continue;
    }
    NetworkOptions options{.precision = precision_};
    if (network.stems != network.info.stems) options.stems = network.stems;
    networks.push_back(naming_file(given->second.path, [&] {
      return build_placed(network.name, given->second.file, options, placement_, choose);
    }));
  }
  return {combination_.name(), plan_, std::move(networks)};
}

Error misplaced_config() {
  return Error("--config goes with the path of a model file; a model with a name has its own",
               Error::Kind::usage);
}

}  // namespace unbraid
