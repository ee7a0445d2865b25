#include "model/store/model_store.h"

#include <algorithm>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/user_folders.h"
#include "model/store/embedded.h"
#include "model/weights/model_file.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".safetensors";

Error not_installed(std::string_view name) {
  return Error(
      concat("the model ", printable(name), " is not installed; `unbraid models list` shows those that are"));
}

}  // namespace

ModelStore::ModelStore(fs::path folder, Catalogue catalogue)
    : folder_(folder.empty() ? cache_folder() / "models" : std::move(folder)),
      catalogue_(std::move(catalogue)) {}

fs::path ModelStore::path_of(std::string_view name) const {
  if (name == kBuiltinModel)
    throw Error("builtin is part of the program, and cannot be replaced or removed", Error::Kind::usage);
  if (!is_plain_name(name))
    throw Error(concat('"', printable(name), "\" cannot be the name of a model"), Error::Kind::usage);
  return folder_ / concat(name, kExtension);
}

bool ModelStore::is_installed(std::string_view name) const {
  std::error_code ignored;
  return name == kBuiltinModel || (is_plain_name(name) && fs::is_regular_file(path_of(name), ignored));
}

std::optional<std::string> ModelStore::revision(std::string_view name) const {
  if (name == kBuiltinModel) return ContentHash().add(builtin_model_bytes()).hex();
  return file_revision(path_of(name));
}

std::vector<ModelListing> ModelStore::list() const {
  std::vector<ModelListing> models{{std::string(kBuiltinModel),
                                    true,
                                    {.description = "Built in: small, quick, and able to run live",
                                     .bytes = std::ssize(builtin_model_bytes())}}};
  for (const CatalogueEntry& entry : catalogue_.entries) {
    if (!entry.is_encoder()) models.push_back({entry.name, is_installed(entry.name), entry});
  }

  const Index known = std::ssize(models);
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, ignored)) {
    const std::string name = file.path().stem();
    if (file.path().extension() != kExtension || !is_installed(name)) continue;
    if (name == kBuiltinModel || catalogue_.find(name) != nullptr) continue;
    const auto bytes = static_cast<std::int64_t>(file.file_size(ignored));
    models.push_back({name, true, {.description = "Added from a file", .bytes = bytes}});
  }
  std::ranges::sort(models.begin() + known, models.end(), {}, &ModelListing::name);
  return models;
}

Model ModelStore::load(std::string_view name, Precision precision) const {
  if (name == kBuiltinModel) return load_builtin_model(precision);
  if (!is_installed(name)) throw not_installed(name);
  const ModelFile file = open_model_file(path_of(name));
  return naming_file(path_of(name), [&] { return build_model(std::string(name), file, precision); });
}

void ModelStore::install(std::string_view name, const ModelFile& file) const {
  write_model_file(file, path_of(name));
}

void ModelStore::remove(std::string_view name) const {
  std::error_code code;
  if (fs::remove(path_of(name), code)) return;
  throw code ? file_error(path_of(name), "remove", code) : not_installed(name);
}

}  // namespace unbraid
