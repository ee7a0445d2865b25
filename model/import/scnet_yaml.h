#pragma once

#include <filesystem>
#include <string>

#include "model/import/importers.h"

namespace unbraid {

bool is_scnet(const NamedTensors& tensors);

/// From the YAML of Music-Source-Separation-Training or of SCNet's authors. With none, it is SCNet small's.
ImportedConfig read_scnet_config(const ConfigSources& sources);

/// The config that a model file carries, from such a YAML.
std::string read_scnet_yaml(const std::filesystem::path& path);

}  // namespace unbraid
