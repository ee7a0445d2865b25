#pragma once

#include <filesystem>

#include "model/weights/safetensors.h"

namespace unbraid {

/// The state dict in a checkpoint, a safetensors file or a Core ML bundle, told apart by content. Tensors are
/// named as their network names them, whatever they were wrapped in, and are left in the file where its
/// format allows. A failure names the file.
Safetensors open_weight_file(const std::filesystem::path& path);

}  // namespace unbraid
