#pragma once

#include "model/import/importers.h"

namespace unbraid {

bool is_htdemucs(const NamedTensors& tensors);

/// From the keywords in a file of Demucs's, or else from the YAML of one that MSST trained.
ImportedConfig read_htdemucs_config(const ConfigSources& sources);

}  // namespace unbraid
