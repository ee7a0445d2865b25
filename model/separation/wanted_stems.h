#pragma once

#include "model/separation/network.h"

namespace unbraid {

/// Narrows `info` to the stems that `options` asks for, and gives their numbers among all of the network's.
/// Throws if the network lacks one.
std::vector<Index> keep_wanted_stems(NetworkInfo& info, const NetworkOptions& options);

}  // namespace unbraid
