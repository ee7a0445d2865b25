#include "model/import/weight_file.h"

#include <algorithm>

#include "model/import/checkpoint.h"
#include "model/import/scnet_bundle.h"
#include "model/import/weight_format.h"
#include "model/import/yaml.h"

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

/// The length of the modules that every name starts with, which are those of a trainer around the network.
std::size_t shared_prefix_length(const NamedTensors& tensors) {
  if (tensors.size() < 2) return 0;
  const std::string& first = tensors.begin()->first;
  const std::string shared(first.begin(), std::ranges::mismatch(first, tensors.rbegin()->first).in1);
  return shared.rfind('.') + 1;
}

NamedTensors with_plain_names(NamedTensors tensors) {
  const std::size_t prefix = shared_prefix_length(tensors);
  NamedTensors plain;
  for (auto& [name, tensor] : tensors)
    plain.emplace(without_wrappers(name.substr(prefix)), std::move(tensor));
  return plain;
}

Safetensors open_any_format(const fs::path& path) {
  const WeightFormat format = weight_format_of(path);
  if (format == WeightFormat::core_ml) {
    MilBundle bundle(path);
    return {.tensors = naming_file(path, [&] { return read_scnet_bundle(bundle); })};
  }
  return naming_file(path, [&] {
    if (format == WeightFormat::safetensors) return open_safetensors(File::open_to_read(path));
    return open_checkpoint(path, [](const TensorRecords& all) { return state_dict_in(all); });
  });
}

bool is_model_config(const fs::path& path) {
  try {
    return !Yaml::from_file(path).keys("model").empty();
  } catch (const Error&) {
    return false;  // nobody said that it belongs to the checkpoint
  }
}

}  // namespace

Safetensors open_weight_file(const fs::path& path) {
  Safetensors contents = open_any_format(path);
  contents.tensors = with_plain_names(std::move(contents.tensors));
  return contents;
}

bool is_named_as_weights(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{".ckpt", ".th", ".pth", ".pt", ".safetensors", ".onnx"},
      [&](std::string_view known) { return extension == known; });
}

std::optional<fs::path> config_beside(const fs::path& checkpoint) {
  const std::string stem = lower_case(checkpoint.stem().string());
  const fs::path folder = checkpoint.has_parent_path() ? checkpoint.parent_path() : fs::path(".");
  std::vector<fs::path> configs;
  bool alone = true;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    const std::string extension = lower_case(name.extension().string());
    if (extension == ".yaml" || extension == ".yml") configs.push_back(checkpoint.parent_path() / name);
    if (is_named_as_weights(name) && name != checkpoint.filename()) alone = false;
  }
  std::ranges::sort(configs);
  for (const std::string& wanted : {stem, stem + "_config", "config_" + stem}) {
    for (const fs::path& config : configs) {
      if (lower_case(config.stem().string()) == wanted) return config;
    }
  }
  if (alone && configs.size() == 1 && is_model_config(configs.front())) return configs.front();
  return std::nullopt;
}

}  // namespace unbraid
