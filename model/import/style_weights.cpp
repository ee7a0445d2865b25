#include "model/import/style_weights.h"

#include <Eigen/Core>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/checkpoint.h"
#include "model/import/mil.h"
#include "model/import/weight_format.h"
#include "model/style/style_encoder.h"
#include "model/weights/safetensors.h"

namespace unbraid {
namespace {

TensorRecords style_records(const TensorRecords& all) {
  TensorRecords chosen;
  for (const std::string_view half : style::kHalves) {
    for (const auto& [name, record] : records_under(all, concat("net.", half, '.'))) {
      chosen.emplace(concat(half, '.', without_wrappers(name)), record);
    }
  }
  return chosen;
}

/// Replaces each `weight_orig`, `weight_u` and `weight_v` with the weight that they stand for.
NamedTensors fold_spectral_norms(NamedTensors tensors) {
  constexpr std::string_view kSuffix = "_orig";
  NamedTensors folded;
  for (auto& [name, tensor] : tensors) {
    if (name.ends_with("weight_u") || name.ends_with("weight_v")) continue;
    const std::string plain = name.substr(0, name.size() - (name.ends_with(kSuffix) ? kSuffix.size() : 0));
    if (plain != name) {
      const auto vector = [&](const char* part) {
        const auto found = tensors.find(plain + part);
        if (found == tensors.end()) throw Error(concat("tensor ", printable(plain), part, " is missing"));
        return Eigen::Map<const Eigen::VectorXf>(found->second.values.data(),
                                                 std::ssize(found->second.values));
      };
      const auto u = vector("_u");
      const auto v = vector("_v");
      if (u.size() * v.size() != std::ssize(tensor.values))
        throw Error(concat("tensor ", printable(name), " does not match its norm"));
      Eigen::Map<Eigen::MatrixXf> transposed(tensor.values.data(), v.size(), u.size());
      transposed /= v.dot(transposed.lazyProduct(u));
    }
    folded[plain] = std::move(tensor);
  }
  return folded;
}

/// The export keeps the names of the biases only. A layer without one is the shortcut of the block that
/// follows.
NamedTensors read_style_bundle(MilBundle& bundle) {
  NamedTensors tensors;
  std::string shortcut;
  for (const MilOperation& operation : bundle.program().operations) {
    if (operation.kind != "conv" && operation.kind != "linear") continue;
    const std::string bias = operation.argument("bias");
    if (bias.empty()) {
      shortcut = operation.argument("weight");
      continue;
    }
    const std::string layer = dotted_name(bias.substr(0, bias.find("_bias")),
                                          {style::kHalves[0], style::kHalves[1], "downsample_res"});
    tensors[layer + ".weight"] = bundle.read(operation.argument("weight"));
    tensors[layer + ".bias"] = bundle.read(bias);
    if (!shortcut.empty())
      tensors[layer + "x1.weight"] = bundle.read(std::exchange(shortcut, ""));  // conv1 to conv1x1
  }
  return tensors;
}

}  // namespace

NamedTensors read_style_weights(const std::filesystem::path& path) {
  const WeightFormat format = weight_format_of(path);
  if (format == WeightFormat::core_ml) {
    MilBundle bundle(path);
    return naming_file(path, [&] { return read_style_bundle(bundle); });
  }
  return naming_file(path, [&] {
    return fold_spectral_norms(format == WeightFormat::checkpoint
                                   ? read_checkpoint(path, [](const auto& all) { return style_records(all); })
                                   : read_safetensors(File::open_to_read(path)).tensors);
  });
}

}  // namespace unbraid
