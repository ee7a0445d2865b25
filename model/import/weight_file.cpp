#include "model/import/weight_file.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "model/import/checkpoint.h"
#include "model/import/scnet_bundle.h"
#include "model/import/weight_format.h"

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

}  // namespace

Safetensors open_weight_file(const fs::path& path) {
  Safetensors contents = open_any_format(path);
  contents.tensors = with_plain_names(std::move(contents.tensors));
  return contents;
}

}  // namespace unbraid
