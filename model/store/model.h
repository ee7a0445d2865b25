#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model/kernels/precision.h"
#include "model/separation/network.h"

namespace unbraid {

struct ModelFile;

constexpr std::string_view kBuiltinModel = "builtin";
constexpr std::string_view kDefaultModel = "scnet-small";

/// A separation model, ready to run.
struct Model {
  std::string name;  // safe as the name of a folder
  std::string hash;  // of the config and the weights
  Precision precision = Precision::exact;
  std::shared_ptr<const Network> network;
};

/// Checks every tensor against the config, and packs the weights.
Model build_model(std::string name, const ModelFile& file, Precision precision = kDefaultPrecision);

Model load_builtin_model(Precision precision = kDefaultPrecision);

}  // namespace unbraid
