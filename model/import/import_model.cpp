#include "model/import/import_model.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/checkpoint.h"
#include "model/import/scnet_bundle.h"
#include "model/import/scnet_yaml.h"
#include "model/import/sha256.h"
#include "model/import/style_weights.h"
#include "model/import/weight_format.h"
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

NamedTensors with_plain_names(NamedTensors tensors) {
  NamedTensors plain;
  for (auto& [name, tensor] : tensors) plain.emplace(without_wrappers(name), std::move(tensor));
  return plain;
}

ModelFile read_weights(const fs::path& path) {
  const WeightFormat format = weight_format_of(path);
  if (format == WeightFormat::safetensors) return read_model_file(path);
  if (format == WeightFormat::checkpoint) {
    return {.tensors = naming_file(path, [&] {
              return read_checkpoint(path, [](const auto& all) { return state_dict_in(all); });
            })};
  }
  MilBundle bundle(path);
  return {.tensors = naming_file(path, [&] { return read_scnet_bundle(bundle); })};
}

std::string name_from(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  const std::string name = (whole.has_filename() ? whole : whole.parent_path()).stem();
  return is_plain_name(name) ? name : "model";
}

}  // namespace

const CatalogueEntry* published_as(const fs::path& path, const Catalogue& catalogue) {
  std::error_code ignored;
  const auto bytes = static_cast<std::int64_t>(fs::file_size(path, ignored));
  if (std::ranges::find(catalogue.entries, bytes, &CatalogueEntry::bytes) == catalogue.entries.end())
    return nullptr;
  return catalogue.find_by_hash(sha256_of(File::open_to_read(path)));
}

ImportedEncoder import_encoder(const fs::path& path) {
  ModelFile file = encoder_file(read_style_weights(path));
  VoiceEncoder encoder = naming_file(path, [&] { return build_encoder(name_from(path), file); });
  return {std::move(file), std::move(encoder)};
}

ImportedModel import_model(const fs::path& path, const fs::path& config, const Catalogue& catalogue,
                           Precision precision) {
  const std::string given_config = config.empty() ? "" : read_scnet_yaml(config);
  ModelFile file = read_weights(path);
  file.tensors = with_plain_names(std::move(file.tensors));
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
