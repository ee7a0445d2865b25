#pragma once

#include <filesystem>

#include "model/weights/model_file.h"

namespace unbraid {

/// The weights of a BeatNetwork, from its makers' checkpoint or from safetensors. Throws, naming the file,
/// unless the network can be built from them.
ModelFile import_beat_weights(const std::filesystem::path& path);

}  // namespace unbraid
