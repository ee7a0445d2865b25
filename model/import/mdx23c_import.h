#pragma once

#include "model/import/importers.h"

namespace unbraid {

bool is_mdx23c(const NamedTensors& tensors);

/// From MSST's YAML, which UVR ships too.
ImportedConfig read_mdx23c_config(const ConfigSources& sources);

}  // namespace unbraid
