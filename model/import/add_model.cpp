// The part of obtain.h that installs a user's files.

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/beat_weights.h"
#include "model/import/checking.h"
#include "model/import/config_search.h"
#include "model/import/demucs_bag.h"
#include "model/import/import_model.h"
#include "model/import/obtain.h"
#include "model/recipe/recipe_file.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Only a name that the user gave may replace another recipe.
AddedModel save_recipe_of(const fs::path& file, const ModelStore& store, const Recipe& recipe,
                          std::string_view name) {
  const std::string own = name.empty() ? recipe_name(file) : std::string(name);
  const bool is_saved = store.has_file(own) && is_recipe_file(store.path_of(own));
  if (name.empty() && is_saved) {
    if (read_recipe(store.path_of(own)) == recipe) return {.name = own, .was_there = true};
    throw file_error(file, concat("another recipe is saved as ", own, "; give this one a name"));
  }
  try {
    store.save(own, recipe);
  } catch (const Error& error) {
    throw file_error(file, error.what(), error.kind());
  }
  return {own};
}

/// Whether a name already stands for what the recipe's one stage does.
bool stands_for(const ModelStore& store, const std::string& name, const Recipe& recipe) {
  if (!store.is_installed(name)) return false;
  const RecipePlan known = store.plan(name);
  const RecipePlan given = plan_recipe(recipe, [&](const std::string& part) { return store.look_up(part); });
  return known.stages.size() == 1 &&
         std::ranges::equal(known.stages.front().outputs, given.stages.front().outputs, {},
                            &StageOutput::terms, &StageOutput::terms);
}

AddedModel add_bag(const ModelStore& store, const fs::path& file, std::string_view name,
                   const FetchOptions& options) {
  const DemucsBag bag = read_demucs_bag(file);
  std::vector<std::string> models;
  bool were_there = true;
  for (const fs::path& member : bag.files) {
    const AddedModel added = add_model(store, member, {}, {}, options);
    models.push_back(added.name);
    were_there = were_there && added.was_there;
  }
  const std::vector<std::string> stems = std::get<NetworkInfo>(store.look_up(models.front())).stems;
  const Recipe recipe = naming_file(file, [&] { return bag.recipe(models, stems); });
  const std::string own = name.empty() ? recipe_name(file) : std::string(name);
  AddedModel added = stands_for(store, own, recipe) ? AddedModel{.name = own, .was_there = were_there}
                                                    : save_recipe_of(file, store, recipe, name);
  added.notice = bag.notice;
  return added;
}

AddedModel add_network(const ModelStore& store, const fs::path& file, const fs::path& config,
                       std::string_view name, const CatalogueEntry* published, const FetchOptions& options) {
  const ImportedFile imported = import_file(file, config, published);
  AddedModel added{.name = name.empty() ? imported.name : std::string(name), .notice = imported.notice};
  const bool as_published = published != nullptr && config.empty();
  added.was_there = store.content_hash(added.name) == imported.file.hash();
  // Checkpoints often share a name such as "model". Only a name that the user gave may replace another model.
  const bool has_its_name = published != nullptr && published->name == added.name;
  if (name.empty() && !has_its_name && store.knows(added.name) && !added.was_there) {
    const std::string_view holder =
        store.is_installed(added.name) ? "another model is installed as " : "it is not the published ";
    throw file_error(file, concat(holder, added.name, "; give this one a name"));
  }
  if (as_published && !(added.was_there && store.check_of(added.name))) {
    install_checked(store, added.name, imported.file, Provenance::added, options);
    return added;
  }
  naming_file(file, [&] { check_buildable(imported.file); });
  store.install(added.name, imported.file);
  return added;
}

}  // namespace

AddedModel add_model(const ModelStore& store, const fs::path& file, const fs::path& config,
                     std::string_view name, const FetchOptions& options) {
  if (is_recipe_file(file)) return save_recipe_of(file, store, read_recipe(file), name);
  if (is_named_as_yaml(file)) return add_bag(store, file, name, options);
  const CatalogueEntry* const published = published_as(file, store.catalogue());
  const CatalogueEntry* const entry = name.empty() ? published : store.catalogue().find(name);
  if (entry != nullptr && !entry->separates()) {
    store.install(entry->name, entry->is_encoder() ? import_encoder(file).file : import_beat_weights(file));
    return {entry->name};
  }
  return add_network(store, file, config, name, published, options);
}

}  // namespace unbraid
