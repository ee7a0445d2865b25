#include "model/store/model_store.h"

#include <algorithm>
#include <set>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"
#include "dsp/os/user_folders.h"
#include "model/masknet/masknet.h"
#include "model/recipe/recipe_file.h"
#include "model/store/embedded.h"
#include "model/store/families.h"
#include "model/store/network_cache.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".safetensors";

Error not_installed(std::string_view name) {
  return Error(
      concat("the model ", printable(name), " is not installed; `unbraid models list` shows those that are"));
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Of the networks and recipes in a folder.
void add_names_in(const fs::path& folder, std::set<std::string>& names) {
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    const std::string name = file.path().filename().string();
    for (const std::string_view extension : {kExtension, kRecipeExtension}) {
      if (name.ends_with(extension)) names.insert(name.substr(0, name.size() - extension.size()));
    }
  }
}

void remove_files(std::span<const fs::path> paths, const fs::path& but = {}) {
  for (const fs::path& path : paths) {
    std::error_code code;
    if (path != but && is_file(path) && !fs::remove(path, code) && code)
      throw file_error(path, "remove", code);
  }
}

}  // namespace

ModelStore::ModelStore(const fs::path& folder, Catalogue catalogue)
    : downloads_(folder.empty() ? cache_folder() / "models" : folder),
      own_(folder.empty() ? data_folder() / "models" : folder),
      catalogue_(std::move(catalogue)) {}

std::vector<fs::path> ModelStore::places_of(std::string_view name) const {
  if (name == kBuiltinModel)
    throw Error("builtin is part of the program, and cannot be replaced or removed", Error::Kind::usage);
  if (!is_plain_name(name))
    throw Error(concat('"', printable(name), "\" cannot be the name of a model"), Error::Kind::usage);
  return {own_ / concat(name, kRecipeExtension), own_ / concat(name, kExtension),
          downloads_ / concat(name, kExtension)};
}

fs::path ModelStore::path_of(std::string_view name) const {
  const std::vector<fs::path> places = places_of(name);
  const auto found = std::ranges::find_if(places, is_file);
  return found != places.end() ? *found : places.back();
}

bool ModelStore::has_file(std::string_view name) const {
  return name != kBuiltinModel && is_plain_name(name) && is_file(path_of(name));
}

bool ModelStore::knows_singly(std::string_view name) const {
  return name == kBuiltinModel || has_file(name) || catalogue_.find(name) != nullptr ||
         catalogue_.find_recipe(name) != nullptr;
}

std::optional<Combination> ModelStore::combination(std::string_view name) const {
  return Combination::named(name, [this](std::string_view part) { return knows_singly(part); });
}

bool ModelStore::knows(std::string_view name) const {
  return combination(name).has_value();
}

bool ModelStore::is_recipe(std::string_view name) const {
  if (has_file(name)) return is_recipe_file(path_of(name));
  return name != kBuiltinModel && catalogue_.find(name) == nullptr && knows(name);
}

bool ModelStore::is_installed(std::string_view name) const {
  return revision(name).has_value();
}

std::variant<NetworkInfo, Recipe> ModelStore::look_up(const std::string& name) const {
  if (name == kBuiltinModel) return masknet::describe();
  if (catalogue_.has_analyser(name))
    throw Error(concat(name, " is a beat tracker, for `unbraid analyse`, and does not separate"),
                Error::Kind::usage);
  if (catalogue_.has_encoder(name))
    throw Error(concat(name, " is a voice encoder, for `unbraid style`, and does not separate"),
                Error::Kind::usage);
  if (has_file(name)) {
    const fs::path path = path_of(name);
    if (is_recipe_file(path)) return read_recipe(path);
    const ModelFile header = read_model_header(path);
    return naming_file(path, [&] { return family_of(header.architecture).describe(header.config); });
  }
  if (const CatalogueEntry* const entry = catalogue_.find(name))
    return family_of(entry->architecture).describe(entry->config);
  if (const Recipe* const recipe = catalogue_.find_recipe(name)) return *recipe;
  if (const std::optional<Combination> parts = combination(name)) return parts->recipe();
  throw not_installed(name);
}

RecipePlan ModelStore::plan(std::string_view name) const {
  return plan_model(std::string(name), [this](const std::string& part) { return look_up(part); });
}

std::optional<std::string> ModelStore::revision(std::string_view name) const {
  if (name == kBuiltinModel) {
    static const std::string kBuiltinRevision = ContentHash().add(builtin_model_bytes()).hex();
    return kBuiltinRevision;
  }
  if (!is_recipe(name)) return has_file(name) ? file_revision(path_of(name)) : std::nullopt;
  return recipe_hash(name, &ModelStore::revision);
}

std::optional<std::string> ModelStore::recipe_hash(std::string_view name, NetworkText of_network) const {
  try {
    ContentHash hash;
    const RecipePlan planned = plan_model(std::string(name), [&](const std::string& part) {
      std::variant<NetworkInfo, Recipe> meaning = look_up(part);
      if (const auto* const recipe = std::get_if<Recipe>(&meaning)) hash.add(to_json(*recipe));
      return meaning;
    });
    for (const PlannedNetwork& network : planned.networks) {
      const std::optional<std::string> own = (this->*of_network)(network.name);
      if (!own) return std::nullopt;
      hash.add(*own);
    }
    return hash.hex();
  } catch (const Error&) {
    return std::nullopt;  // load() says why
  }
}

ModelListing ModelStore::listing_of(const std::string& name) const {
  ModelListing listing{.name = name, .installed = is_installed(name), .is_recipe = is_recipe(name)};
  CatalogueEntry& about = listing.published;
  std::error_code ignored;
  if (name == kBuiltinModel) {
    about = {.description = "Built in: small, quick, and able to run live",
             .bytes = std::ssize(builtin_model_bytes())};
  } else if (listing.is_recipe) {
    try {
      about.description = printable(std::get<Recipe>(look_up(name)).description);
      std::vector<std::string> licences;
      for (const PlannedNetwork& network : plan(name).networks) {
        const CatalogueEntry part = listing_of(network.name).published;
        about.bytes += part.bytes;
        if (!part.licence.empty() && std::ranges::count(licences, part.licence) == 0)
          licences.push_back(part.licence);
      }
      about.licence = join(licences, "; ");
      if (about.description.empty()) about.description = "A saved recipe";
    } catch (const Error& error) {
      about.description = concat("A recipe that cannot be used: ", error.what());
    }
  } else if (const CatalogueEntry* const entry = catalogue_.find(name)) {
    about = *entry;
  } else {
    about = {.description = "Added from a file",
             .bytes = static_cast<std::int64_t>(fs::file_size(path_of(name), ignored))};
  }
  return listing;
}

std::vector<ModelListing> ModelStore::list() const {
  std::vector<std::string> names{std::string(kBuiltinModel)};
  for (const CatalogueRecipe& recipe : catalogue_.recipes) names.push_back(recipe.name);
  for (const CatalogueEntry& entry : catalogue_.entries) {
    if (entry.separates()) names.push_back(entry.name);
  }
  std::set<std::string> own;
  add_names_in(own_, own);
  add_names_in(downloads_, own);
  for (const std::string& name : own) {
    if (has_file(name) && catalogue_.may_separate(name) && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  std::vector<ModelListing> models;
  models.reserve(names.size());
  for (const std::string& name : names) models.push_back(listing_of(name));
  return models;
}

/// The first release kept added networks among the downloads, where clearing the cache would lose them. A
/// second link takes no room, and leaves the file where that release looks for it.
void ModelStore::keep_safe(std::string_view name) const {
  const fs::path path = path_of(name);
  if (path.parent_path() == own_ || catalogue_.find(name) != nullptr) return;
  std::error_code ignored;
  fs::create_directories(own_, ignored);
  fs::create_hard_link(path, own_ / path.filename(), ignored);
}

Precision ModelStore::precision_for(std::string_view name, Precision asked) const {
  const bool falls_short = asked == Precision::fast && check_of(name).value_or(CheckResult()).needs_exact();
  return falls_short ? Precision::exact : asked;
}

LoadedNetwork ModelStore::load_network(const PlannedNetwork& network, Precision precision,
                                       const ArithmeticChooser& choose) const {
  const std::string& name = network.name;
  if (has_file(name)) keep_safe(name);
  const std::optional<std::string> version = revision(name);
  if (!version) throw not_installed(name);
  precision = precision_for(name, precision);
  NetworkOptions options{.precision = precision};
  if (network.stems != network.info.stems) options.stems = network.stems;
  const std::string key = concat(name, '/', *version, '/', name_of(precision), '/', join(options.stems, "/"));
  return cached_network(key, [&] {
    if (name == kBuiltinModel) return load_builtin_model(precision);
    const fs::path path = path_of(name);
    const ModelFile file = open_model_file(path);
    return naming_file(path, [&] { return build_model(name, file, options, choose); });
  });
}

Model ModelStore::load(std::string_view name, Precision precision, const ArithmeticChooser& choose) const {
  RecipePlan planned = plan(name);
  std::vector<LoadedNetwork> networks;
  networks.reserve(planned.networks.size());
  for (const PlannedNetwork& network : planned.networks)
    networks.push_back(load_network(network, precision, choose));
  return {std::string(name), std::move(planned), std::move(networks)};
}

void ModelStore::install(std::string_view name, const ModelFile& file, Provenance provenance) const {
  const std::vector<fs::path> places = places_of(name);
  const fs::path path = (provenance == Provenance::added ? own_ : downloads_) / concat(name, kExtension);
  write_model_file(file, path);
  remove_files(places, path);
}

void ModelStore::save(std::string_view name, const Recipe& recipe) const {
  const fs::path path = places_of(name).front();
  if (knows_singly(name) && !is_file(path))
    throw Error(concat("another model is called ", name, "; give the recipe another name"),
                Error::Kind::usage);
  plan_model(std::string(name), [&](const std::string& part) -> std::variant<NetworkInfo, Recipe> {
    if (part == name) return recipe;
    return look_up(part);
  });
  write_file_atomically(path, to_json(recipe));
}

void ModelStore::remove(std::string_view name) const {
  const std::vector<fs::path> places = places_of(name);
  if (has_file(name)) {
    remove_files(places);
    return remove_files(check_places_of(name));
  }
  if (!is_recipe(name)) throw not_installed(name);
  std::vector<std::string> networks;
  for (const PlannedNetwork& network : plan(name).networks) networks.push_back(network.name);
  throw Error(concat(name, " has no file of its own; its networks, which other models may use too, are ",
                     join(networks, ", ")));
}

}  // namespace unbraid
