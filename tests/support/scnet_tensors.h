#pragma once

#include "model/scnet/config.h"
#include "model/weights/named_tensors.h"

namespace unbraid::test {

/// Random weights with the names and shapes that a checkpoint of this config has.
NamedTensors random_scnet(const scnet::Config& config, bool masked = false);

}  // namespace unbraid::test
