#pragma once

#include "model/import/mil.h"

namespace unbraid {

/// The weights of an SCNet that was exported to Core ML, under the names that its checkpoint has.
NamedTensors read_scnet_bundle(MilBundle& bundle);

}  // namespace unbraid
