#pragma once

#include <memory>
#include <string_view>

#include "model/separation/network.h"
#include "model/weights/model_file.h"

namespace unbraid {

/// One kind of network that separates.
struct Family {
  std::string_view architecture;  // as a model file names it
  /// Rises when a change to this family alone gives other stems. From 2 on, it is part of a network's hash.
  int revision = 1;
  /// What a network with this config gives. Reads no weights, and throws if the config is not valid.
  NetworkInfo (*describe)(std::string_view config) = nullptr;
  /// Checks every tensor against the config, and packs the weights.
  std::shared_ptr<const Network> (*build)(const ModelFile& file, const NetworkOptions& options) = nullptr;
};

/// Throws if this version has no such family.
const Family& family_of(std::string_view architecture);

}  // namespace unbraid
