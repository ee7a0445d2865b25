#include "model/import/obtain.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"
#include "model/beats/beat_network.h"
#include "model/import/beat_weights.h"
#include "model/import/checking.h"
#include "model/import/download.h"
#include "model/import/import_model.h"
#include "model/import/request_plan.h"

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

/// Fills `file` with the model's first form. Failing that, returns another file with another of its forms.
std::optional<File> download_any_form(const CatalogueEntry& entry, File& file,
                                      std::chrono::milliseconds patience, const FetchOptions& options) {
  std::vector<std::string> failures;
  for (const PublishedFile& form : entry.files()) {
    std::optional<File> other;
    if (!failures.empty()) other = File::open_to_write(concat(file.path().string(), failures.size() + 1));
    try {
      download({.name = entry.name, .bytes = form.bytes, .sha256 = form.sha256, .urls = form.urls},
               other ? *other : file, patience, options);
      return other;
    } catch (const Error& error) {
      std::error_code ignored;
      if (other && other->size() == 0) std::filesystem::remove(other->path(), ignored);
      if (error.kind() != Error::Kind::failed) throw;
      failures.emplace_back(error.what());
    }
  }
  throw Error(join(failures, ", and in another form, "));
}

void install_download(const ModelStore& store, const CatalogueEntry& entry, const std::filesystem::path& path,
                      const FetchOptions& options) {
  if (entry.is_analyser())
    return store.install(entry.name, import_beat_weights(path), Provenance::downloaded);
  if (entry.is_encoder()) return store.install(entry.name, import_encoder(path).file, Provenance::downloaded);
  install_checked(store, entry.name, import_file(path, {}, &entry).file, Provenance::downloaded, options);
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
      const std::optional<File> other = download_any_form(*entry, file, patience, options);
      install_download(store, *entry, other ? other->path() : file.path(), options);
    }
  } catch (const Error&) {
    if (file.size() == 0) std::filesystem::remove(file.path(), ignored);
    throw;
  }
  for (std::size_t form = 2; form <= entry->files().size(); ++form)
    std::filesystem::remove(concat(file.path().string(), form), ignored);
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
  std::vector<std::string> notices = plan.notices();
  for (const std::string& name : plan.stored_models()) {
    std::string warning = store.warning_for(name);
    if (!warning.empty() && std::ranges::count(notices, warning) == 0) notices.push_back(std::move(warning));
  }
  return {plan.load(arithmetic_by_trial(options)), join(notices, "; ")};
}

/// Nothing if the default network can be used; otherwise why not, and how to mend that.
std::optional<std::string> default_model_problem(const ModelStore& store, Precision precision,
                                                 const FetchOptions& options, Model& loaded) {
  try {
    fetch_within(kPatienceByDefault, store, kDefaultModel, options);
    loaded = store.load(kDefaultModel, precision, arithmetic_by_trial(options));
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

std::shared_ptr<const BeatNetwork> obtain_beat_network(const ModelStore& store, const std::string& name,
                                                       const FetchOptions& options) {
  if (name.empty() || name == kBuiltinModel) return nullptr;
  if (store.catalogue().has_analyser(name)) {
    fetch_model(store, name, options);
    const ModelFile file = read_model_file(store.path_of(name));
    return naming_file(store.path_of(name), [&] { return std::make_shared<BeatNetwork>(file); });
  }
  if (looks_like_path(name)) return std::make_shared<BeatNetwork>(import_beat_weights(name));
  std::vector<std::string_view> names{kBuiltinModel};
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    if (entry.is_analyser()) names.emplace_back(entry.name);
  }
  throw Error(concat("there is no beat tracker or file named \"", printable(name), "\"; the trackers are ",
                     join(names, ", ")),
              Error::Kind::usage);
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
