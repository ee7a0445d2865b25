#pragma once

#include <filesystem>
#include <optional>

#include "model/weights/safetensors.h"

namespace unbraid {

/// The state dict in a checkpoint, a safetensors file or a Core ML bundle, told apart by content. Tensors are
/// named as their network names them, whatever they were wrapped in, and are left in the file where its
/// format allows. A failure names the file.
Safetensors open_weight_file(const std::filesystem::path& path);

/// The config that lies beside a checkpoint: a YAML that is named after it, or else the only one in a folder
/// that has no other checkpoint.
std::optional<std::filesystem::path> config_beside(const std::filesystem::path& checkpoint);

/// Whether a file's name ends as a checkpoint's does.
bool is_named_as_weights(const std::filesystem::path& path);

}  // namespace unbraid
