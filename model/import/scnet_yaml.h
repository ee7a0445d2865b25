#pragma once

#include <filesystem>
#include <string>

namespace unbraid {

/// Reads the YAML that Music-Source-Separation-Training keeps beside an SCNet checkpoint, and gives the
/// config that a model file carries.
std::string read_scnet_yaml(const std::filesystem::path& path);

}  // namespace unbraid
