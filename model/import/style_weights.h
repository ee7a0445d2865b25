#pragma once

#include <filesystem>

#include "model/weights/named_tensors.h"

namespace unbraid {

/// The tensors of a StyleEncoder, from StyleTTS 2's checkpoint (of which nothing else is read), from a Core
/// ML export, or from a safetensors file. Spectral norms are folded in.
NamedTensors read_style_weights(const std::filesystem::path& path);

}  // namespace unbraid
