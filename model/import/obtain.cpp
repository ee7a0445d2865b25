#include "model/import/obtain.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"
#include "model/import/download.h"
#include "model/import/import_model.h"
#include "model/import/request_plan.h"
#include "model/recipe/recipe_file.h"

namespace unbraid {
namespace {

using namespace std::chrono_literals;

/// Someone who asked for a model will wait for it. Someone who only asked for stems should not have to.
constexpr auto kPatienceWhenAsked = 40s;
constexpr auto kPatienceByDefault = 4800ms;

/// The file that a download collects in. Its lock is held until the model is installed.
File claim_download(const ModelStore& store, std::string_view name, const std::stop_token& stop) {
  create_folders(store.folder());
  for (;;) {
    File file = File::open_to_write(store.folder() / concat(name, ".download"));
    file.lock(stop);
    if (file.is_at_its_path()) return file;
  }
}

void fetch_within(std::chrono::milliseconds patience, const ModelStore& store, std::string_view name,
                  const FetchOptions& options) {
  if (store.is_installed(name)) return;
  const CatalogueEntry* const entry = store.catalogue().find(name);
  if (entry == nullptr) throw unknown_model(store, name);
  if (is_offline(options)) throw Error(concat(name, " is not installed, and Unbraid is set to stay offline"));

  File file = claim_download(store, name, options.stop);
  std::error_code ignored;
  try {
    if (!store.is_installed(name)) {
      if (options.on_start) options.on_start(*entry);
      download(*entry, file, patience, options);
      store.install(name,
                    entry->is_encoder() ? import_encoder(file.path()).file
                                        : import_model(file.path(), {}, {{*entry}}).file,
                    Provenance::downloaded);
    }
  } catch (const Error&) {
    if (file.size() == 0) std::filesystem::remove(file.path(), ignored);
    throw;
  }
  std::filesystem::remove(file.path(), ignored);
}

ModelRequest with_name(ModelRequest request, std::string_view name) {
  if (!request.config.empty()) throw misplaced_config();
  request.name = name;
  return request;
}

ModelRequest or_default(const ModelRequest& request) {
  return request.name.empty() ? with_name(request, kDefaultModel) : request;
}

ObtainedModel obtain_named(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options) {
  const RequestPlan plan(store, request);
  for (const std::string& name : plan.stored_networks())
    fetch_within(kPatienceWhenAsked, store, name, options);
  return {plan.load(), join(plan.notices(), "; ")};
}

/// Nothing if the default network can be used; otherwise why not, and how to mend that.
std::optional<std::string> default_model_problem(const ModelStore& store, Precision precision,
                                                 const FetchOptions& options, Model& loaded) {
  try {
    fetch_within(kPatienceByDefault, store, kDefaultModel, options);
    loaded = store.load(kDefaultModel, precision);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) throw;
    const std::string first =
        store.is_installed(kDefaultModel) ? concat("`unbraid models remove ", kDefaultModel, "` and ") : "";
    return concat("using builtin: ", error.what(), ". For the better model, run ", first,
                  "`unbraid models get ", kDefaultModel, "`, or `unbraid models add FILE`.");
  }
}

ObtainedModel obtain_default(const ModelStore& store, const ModelRequest& request,
                             const FetchOptions& options) {
  // `builtin` has the same stems, so it shows a recipe that cannot work before anything is fetched.
  const ModelRequest fallback = with_name(request, kBuiltinModel);
  if (!store.is_installed(kDefaultModel)) plan_request(store, fallback);
  Model held;  // so that its weights are loaded once
  const std::optional<std::string> problem = default_model_problem(store, request.precision, options, held);
  if (!problem) return obtain_named(store, with_name(request, kDefaultModel), options);
  return {obtain_named(store, fallback, options).model, *problem, true};
}

AddedModel add_recipe(const ModelStore& store, const std::filesystem::path& file, std::string_view name) {
  const Recipe recipe = read_recipe(file);
  const std::string own = name.empty() ? recipe_name(file) : std::string(name);
  if (name.empty() && store.has_file(own) && is_recipe_file(store.path_of(own)) &&
      read_recipe(store.path_of(own)) != recipe) {
    throw file_error(file, concat("another recipe is saved as ", own, "; give this one a name"));
  }
  try {
    store.save(own, recipe);
  } catch (const Error& error) {
    throw file_error(file, error.what(), error.kind());
  }
  return {own};
}

}  // namespace

bool is_offline(const FetchOptions& options) {
  const std::string setting = lower_case(environment("UNBRAID_OFFLINE").value_or("0"));
  return options.offline || (setting != "0" && setting != "false" && setting != "no");
}

void fetch_model(const ModelStore& store, std::string_view name, const FetchOptions& options) {
  if (store.catalogue().find(name) != nullptr || !store.knows(name))
    return fetch_within(kPatienceWhenAsked, store, name, options);
  for (const PlannedNetwork& network : store.plan(name).networks)
    fetch_within(kPatienceWhenAsked, store, network.name, options);
}

AddedModel add_model(const ModelStore& store, const std::filesystem::path& file,
                     const std::filesystem::path& config, std::string_view name) {
  if (is_recipe_file(file)) return add_recipe(store, file, name);
  const CatalogueEntry* const entry =
      name.empty() ? published_as(file, store.catalogue()) : store.catalogue().find(name);
  if (entry != nullptr && entry->is_encoder()) {
    store.install(entry->name, import_encoder(file).file);
    return {entry->name};
  }
  const ImportedModel imported = import_model(file, config, store.catalogue());
  AddedModel added{name.empty() ? imported.model.name : std::string(name), imported.notice};
  // Checkpoints often share a name such as "model". Only a name that the user gave may replace another model.
  const bool published = entry != nullptr && entry->name == added.name;
  const auto is_there_already = [&] {
    return store.has_file(added.name) && !is_recipe_file(store.path_of(added.name)) &&
           open_model_file(store.path_of(added.name)).hash() == imported.file.hash();
  };
  if (name.empty() && !published && store.knows(added.name) && !is_there_already()) {
    const std::string_view holder =
        store.is_installed(added.name) ? "another model is installed as " : "it is not the published ";
    throw file_error(file, concat(holder, added.name, "; give this one a name"));
  }
  store.install(added.name, imported.file);
  return added;
}

ObtainedModel obtain_model(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options) {
  return request.name.empty() ? obtain_default(store, request, options)
                              : obtain_named(store, request, options);
}

std::vector<CatalogueEntry> missing_networks(const ModelStore& store, const ModelRequest& request) {
  std::vector<CatalogueEntry> entries;
  for (const std::string& name : RequestPlan(store, or_default(request)).stored_networks()) {
    const CatalogueEntry* const entry = store.catalogue().find(name);
    if (entry != nullptr && !store.is_installed(name)) entries.push_back(*entry);
  }
  return entries;
}

Model plan_request(const ModelStore& store, const ModelRequest& request) {
  const RequestPlan plan(store, or_default(request));
  return {plan.combination().name(), plan.plan(), {}};
}

Recipe recipe_of(const ModelStore& store, const ModelRequest& request) {
  const RequestPlan plan(store, or_default(request));
  if (plan.reads_files()) {
    throw Error(
        "a saved recipe can name only installed or published models; install each file first with "
        "`unbraid models add`",
        Error::Kind::usage);
  }
  return plan.combination().recipe();
}

VoiceEncoder obtain_encoder(const ModelStore& store, const std::string& name, const FetchOptions& options) {
  if (name.empty() || name == kBuiltinModel) return load_builtin_encoder();
  if (store.catalogue().has_encoder(name)) {
    fetch_model(store, name, options);
    const ModelFile file = read_model_file(store.path_of(name));
    return naming_file(store.path_of(name), [&] { return build_encoder(name, file); });
  }
  if (looks_like_path(name)) return import_encoder(name).encoder;
  std::vector<std::string_view> names{kBuiltinModel};
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    if (entry.is_encoder()) names.emplace_back(entry.name);
  }
  throw Error(concat("there is no voice encoder or file named \"", printable(name), "\"; the encoders are ",
                     join(names, ", ")),
              Error::Kind::usage);
}

}  // namespace unbraid
