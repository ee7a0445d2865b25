#include "model/import/scnet_bundle.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

std::string checkpoint_name(const std::string& name) {
  return dotted_name(name, {"conv_modules", "separation_net", "dp_modules", "linear_layers"});
}

void read_named_constants(MilBundle& bundle, NamedTensors& tensors) {
  for (const auto& [name, constant] : bundle.program().constants) {
    const bool in_network =
        name.starts_with("encoder_") || name.starts_with("decoder_") || name.starts_with("separation_net_");
    if (in_network && (name.ends_with("_weight") || name.ends_with("_bias")))
      tensors[checkpoint_name(name)] = bundle.read(name);
  }
}

/// The encoder's GroupNorms become products and sums with nameless constants, four for each residual layer.
void read_encoder_norms(MilBundle& bundle, NamedTensors& tensors) {
  constexpr std::string_view kFirstConvolution = "_1_weight";
  std::vector<std::string> names;
  std::vector<std::string> constants;
  for (const MilOperation& operation : bundle.program().operations) {
    const std::string weight = operation.argument("weight");
    const std::string operand = operation.argument("y");
    if (weight.find("_conv_modules_") != std::string::npos && weight.ends_with(kFirstConvolution)) {
      const std::string layer = checkpoint_name(weight.substr(0, weight.size() - kFirstConvolution.size()));
      for (const char* part : {".0.weight", ".0.bias", ".4.weight", ".4.bias"}) names.push_back(layer + part);
    }
    if (operand.starts_with("reshape_") && bundle.program().constants.contains(operand))
      constants.push_back(operand);
  }
  if (names.empty() || names.size() != constants.size()) throw Error("is not an export of SCNet");
  for (std::size_t index = 0; index < names.size(); ++index) {
    StoredTensor& tensor = tensors[names[index]] = bundle.read(constants[index]);
    tensor.shape = {std::ssize(tensor.values)};
  }
}

/// MIL has the output gate before the candidate, and PyTorch after it.
StoredTensor with_torch_gate_order(StoredTensor tensor) {
  const Index quarter = std::ssize(tensor.values) / 4;
  const auto third = tensor.values.begin() + 2 * quarter;
  std::swap_ranges(third, third + quarter, third + quarter);
  return tensor;
}

void read_dual_paths(MilBundle& bundle, NamedTensors& tensors) {
  const auto module = [](std::string_view kind, int path) {
    return concat("separation_net.dp_modules.", path / 2, '.', kind, '.', path % 2, '.');
  };
  int norms = 0;
  int lstms = 0;
  for (const MilOperation& operation : bundle.program().operations) {
    if (operation.kind == "batch_norm") {
      const std::string norm = module("norm_layers", norms++);
      tensors[norm + "weight"] = bundle.read(operation.argument("gamma"));
      tensors[norm + "bias"] = bundle.read(operation.argument("beta"));
    }
    if (operation.kind != "lstm") continue;
    const std::string lstm = module("lstm_layers", lstms++);
    for (const auto& direction : {std::pair{"", "_l0"}, {"_back", "_l0_reverse"}}) {
      const auto take = [&](std::string_view from, std::string_view to) -> StoredTensor& {
        const std::string constant = operation.argument(concat(from, direction.first));
        return tensors[concat(lstm, to, direction.second)] = with_torch_gate_order(bundle.read(constant));
      };
      take("weight_ih", "weight_ih");
      take("weight_hh", "weight_hh");
      take("bias", "bias_ih");
      std::ranges::fill(take("bias", "bias_hh").values, 0.0F);  // MIL's one bias is the sum of the two
    }
  }
}

}  // namespace

NamedTensors read_scnet_bundle(MilBundle& bundle) {
  NamedTensors tensors;
  read_encoder_norms(bundle, tensors);
  read_named_constants(bundle, tensors);
  read_dual_paths(bundle, tensors);
  return tensors;
}

}  // namespace unbraid
