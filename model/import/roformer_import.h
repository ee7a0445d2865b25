#pragma once

#include "model/import/importers.h"

namespace unbraid {

bool is_bs_roformer(const NamedTensors& tensors);
bool is_mel_band_roformer(const NamedTensors& tensors);

/// For either kind, from the YAML of Music-Source-Separation-Training.
ImportedConfig read_roformer_config(const ConfigSources& sources);

}  // namespace unbraid
