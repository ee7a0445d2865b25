#include "model/import/import_model.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/checkpoint.h"
#include "model/import/scnet_bundle.h"
#include "model/import/scnet_yaml.h"
#include "model/import/sha256.h"
#include "model/scnet/config.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Training scripts keep the weights under one of these keys, beside the optimiser's state.
TensorRecords state_dict_in(const TensorRecords& records) {
  for (const char* key : {"best_state.", "state.", "state_dict.", "model_state_dict.", "model."}) {
    if (TensorRecords inner = records_under(records, key); !inner.empty()) return inner;
  }
  return records;
}

/// Takes off what DataParallel and torch.compile put before each name.
NamedTensors without_wrappers(NamedTensors tensors) {
  NamedTensors plain;
  while (!tensors.empty()) {
    auto node = tensors.extract(tensors.begin());
    while (node.key().starts_with("module.") || node.key().starts_with("_orig_mod.")) {
      node.key().erase(0, node.key().find('.') + 1);
    }
    plain.insert(std::move(node));
  }
  return plain;
}

ModelFile read_weights(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    MilBundle bundle(path);
    return naming_file(path, [&] { return ModelFile{.tensors = read_scnet_bundle(bundle)}; });
  }
  const File file = File::open_to_read(path);
  std::string start(std::min<std::int64_t>(file.size(), 24), '\0');
  file.read(0, std::as_writable_bytes(std::span(start)));
  return naming_file(path, [&] {
    if (start.empty()) throw Error("the file is empty");
    if (start.size() > 8 && start[8] == '{') return to_model_file(read_safetensors(file));
    if (start.starts_with("PK"))
      return ModelFile{.tensors = read_checkpoint(path, [](const auto& all) { return state_dict_in(all); })};
    if (start.starts_with("version https://git-lfs"))
      throw Error("is a Git LFS pointer, not the model itself");
    if (start.starts_with("\x80\x02"))
      throw Error("is in the format of PyTorch before 1.6; save it again with a newer one");
    throw Error("is not a model: expected a PyTorch checkpoint, a safetensors file or a Core ML bundle");
  });
}

const CatalogueEntry* published_as(const fs::path& path, const Catalogue& catalogue) {
  std::error_code ignored;
  const auto bytes = static_cast<std::int64_t>(fs::file_size(path, ignored));
  if (std::ranges::find(catalogue.entries, bytes, &CatalogueEntry::bytes) == catalogue.entries.end())
    return nullptr;
  return catalogue.find_by_hash(sha256_of(File::open_to_read(path)));
}

std::string name_from(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  const std::string name = (whole.has_filename() ? whole : whole.parent_path()).stem();
  return is_plain_name(name) ? name : "model";
}

}  // namespace

ImportedModel import_model(const fs::path& path, const fs::path& config, const Catalogue& catalogue,
                           Precision precision) {
  const std::string given_config = config.empty() ? "" : read_scnet_yaml(config);
  ModelFile file = read_weights(path);
  file.tensors = without_wrappers(std::move(file.tensors));
  if (file.tensors.empty()) throw file_error(path, "holds no weights");

  const CatalogueEntry* const published = config.empty() ? published_as(path, catalogue) : nullptr;
  const bool guessed = config.empty() && published == nullptr && file.architecture.empty();
  if (published != nullptr) {
    file.architecture = published->architecture;
    file.config = published->config;
  } else if (guessed || !config.empty()) {
    file.architecture = scnet::kArchitecture;
    file.config = guessed ? scnet::Config().to_json() : given_config;
  }

  Model model = naming_file(path, [&] {
    try {
      if (guessed && file.tensors.contains("pos_embed_f")) throw Error("it is of the masked kind");
      return build_model(published != nullptr ? published->name : name_from(path), file, precision);
    } catch (const Error& error) {
      if (!guessed) throw;
      throw Error(
          concat("is not SCNet small (", error.what(), "); for another SCNet, give its YAML with --config"));
    }
  });
  const std::string notice =
      guessed ? concat(printable(path.string()), " has no config, so it runs as SCNet small") : "";
  return {std::move(file), std::move(model), notice};
}

}  // namespace unbraid
