#pragma once

#include <memory>
#include <string>

#include "model/kernels/precision.h"
#include "model/separation/network.h"

namespace unbraid {

/// One network with its weights, ready to run.
struct LoadedNetwork {
  std::string name;                        // safe as the name of a folder
  std::string hash;                        // of the config and the weights
  Precision precision = Precision::exact;  // as it was asked for
  std::shared_ptr<const Network> network;
  Precision arithmetic = precision;  // as it runs
  std::string back_end;              // what computes it, such as "vulkan fast"; empty for the processor
};

}  // namespace unbraid
