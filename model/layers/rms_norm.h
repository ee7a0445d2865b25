#pragma once

#include "model/weights/weights.h"

// The RoFormers' RMSNorm is x / |x| * sqrt(size) * gamma. `normalise_rows` does the division.

namespace unbraid {

/// The rest of the norm `weights`: a gain for each of `size` channels.
std::vector<float> rms_gains(const Weights& weights, Index size);

/// A linear layer's filter with the gains of the norm before it folded in.
Filter behind_rms_norm(const Weights& norm, Filter filter);

}  // namespace unbraid
