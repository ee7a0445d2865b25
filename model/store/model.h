#pragma once

#include <string>
#include <string_view>

#include "model/recipe/model.h"

namespace unbraid {

struct ModelFile;

constexpr std::string_view kBuiltinModel = "builtin";
constexpr std::string_view kDefaultModel = "scnet-small";

/// Checks every tensor that it needs against the config, and packs the weights.
LoadedNetwork build_model(std::string name, const ModelFile& file, const NetworkOptions& options);
LoadedNetwork build_model(std::string name, const ModelFile& file, Precision precision = kDefaultPrecision);

ModelFile builtin_model_file();
LoadedNetwork load_builtin_model(Precision precision = kDefaultPrecision);

}  // namespace unbraid
