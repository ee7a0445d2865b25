#pragma once

#include "model/import/pickle.h"
#include "model/weights/safetensors.h"

namespace unbraid {

/// What the pickle of one of Demucs's `.th` files says of its network, as Demucs's safetensors files put it:
/// `klass`, the JSON of `args` and `kwargs`, and `structure` if it is quantised. Empty for any other pickle.
SafetensorsMetadata demucs_metadata(const PickleValue& root);

}  // namespace unbraid
