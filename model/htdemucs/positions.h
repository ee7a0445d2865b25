#pragma once

#include <vector>

#include "model/htdemucs/signals.h"

namespace unbraid::htdemucs {

/// [tokens, width]: the sinusoids that tell each of a branch's tokens where it lies, times their gain.
std::vector<float> positions_of(const Config& config, Branch branch);

}  // namespace unbraid::htdemucs
