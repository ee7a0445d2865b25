#include "model/import/obtain.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/user_folders.h"
#include "model/import/download.h"
#include "model/import/import_model.h"

namespace unbraid {
namespace {

using namespace std::chrono_literals;

/// Someone who asked for a model will wait for it. Someone who only asked for stems should not have to.
constexpr auto kPatienceWhenAsked = 40s;
constexpr auto kPatienceByDefault = 4800ms;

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

/// The file that a download collects in. Its lock is held until the model is installed.
File claim_download(const ModelStore& store, std::string_view name, const std::stop_token& stop) {
  create_folders(store.folder());
  for (;;) {
    File file = File::open_to_write(store.path_of(name).replace_extension(".download"));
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
      download(*entry, file, patience, options);
      store.install(name, entry->is_encoder() ? import_encoder(file.path()).file
                                              : import_model(file.path(), {}, {{*entry}}).file);
    }
  } catch (const Error&) {
    if (file.size() == 0) std::filesystem::remove(file.path(), ignored);
    throw;
  }
  std::filesystem::remove(file.path(), ignored);
}

ObtainedModel obtain_default(const ModelStore& store, Precision precision, const FetchOptions& options) {
  try {
    fetch_within(kPatienceByDefault, store, kDefaultModel, options);
    return {store.load(kDefaultModel, precision)};
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) throw;
    const std::string first =
        store.is_installed(kDefaultModel) ? concat("`unbraid models remove ", kDefaultModel, "` and ") : "";
    return {load_builtin_model(precision),
            concat("using builtin: ", error.what(), ". For the better model, run ", first,
                   "`unbraid models get ", kDefaultModel, "`, or `unbraid models add FILE`."),
            true};
  }
}

}  // namespace

bool is_offline(const FetchOptions& options) {
  const std::string setting = lower_case(environment("UNBRAID_OFFLINE").value_or("0"));
  return options.offline || (setting != "0" && setting != "false" && setting != "no");
}

void fetch_model(const ModelStore& store, std::string_view name, const FetchOptions& options) {
  fetch_within(kPatienceWhenAsked, store, name, options);
}

AddedModel add_model(const ModelStore& store, const std::filesystem::path& file,
                     const std::filesystem::path& config, std::string_view name) {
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
  if (name.empty() && !published && store.is_installed(added.name) &&
      (added.name == kBuiltinModel ||
       read_model_file(store.path_of(added.name)).hash() != imported.model.hash)) {
    throw file_error(file, concat("another model is installed as ", added.name, "; give this one a name"));
  }
  store.install(added.name, imported.file);
  return added;
}

ObtainedModel obtain_model(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options) {
  const std::string& name = request.name;
  const bool known = store.is_installed(name) || store.catalogue().find(name) != nullptr;
  if (known ? file_id(name) && !request.config.empty() : looks_like_path(name)) {
    ImportedModel imported = import_model(name, request.config, store.catalogue(), request.precision);
    return {std::move(imported.model), std::move(imported.notice)};
  }
  if (!request.config.empty() && (known || name.empty())) {
    throw Error("--config goes with the path of a model file; a model with a name has its own",
                Error::Kind::usage);
  }
  if (name.empty()) return obtain_default(store, request.precision, options);
  if (store.catalogue().has_encoder(name))
    throw Error(concat(name, " is a voice encoder, for `unbraid style`, and does not separate"),
                Error::Kind::usage);
  fetch_model(store, name, options);
  return {store.load(name, request.precision)};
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
