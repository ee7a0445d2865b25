#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/recipe/model.h"

namespace unbraid {

struct ModelFile;

constexpr std::string_view kBuiltinModel = "builtin";
constexpr std::string_view kDefaultModel = "scnet-small";

/// Says what `fast` stands for in a network. `hash` is the one that the loaded network will have.
using ArithmeticChooser =
    std::function<Precision(const std::string& name, const std::string& hash, const ModelFile& file)>;

/// What an earlier trial chose, and otherwise `int16`. It runs nothing.
Precision kept_arithmetic(const std::string& name, const std::string& hash, const ModelFile& file);

/// Of the config, the weights, and the revision of the family that runs them.
std::string network_hash(const ModelFile& file);

/// Checks every tensor that it needs against the config, and packs the weights. With no chooser, `fast` is
/// `int16`.
LoadedNetwork build_model(std::string name, const ModelFile& file, const NetworkOptions& options,
                          const ArithmeticChooser& choose = {});
LoadedNetwork build_model(std::string name, const ModelFile& file, Precision precision = kDefaultPrecision);

ModelFile builtin_model_file();
LoadedNetwork load_builtin_model(Precision precision = kDefaultPrecision);

}  // namespace unbraid
