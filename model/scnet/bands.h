#pragma once

#include "model/scnet/config.h"

namespace unbraid::scnet {

/// Where a band lies among the frequency rows, before and after a level packs it.
struct Band {
  Index first;
  Index rows;
  Index packed_first;
  Index packed_rows;
  Index pad;   // rows of zeros before it, when it is packed
  Index crop;  // rows dropped from its front, when it is unpacked
};

struct Level {
  Index rows;
  Index packed_rows;
  ByBand<Band> bands;
};

/// From the spectrum's bins downwards.
std::vector<Level> plan_levels(const Config& config);

}  // namespace unbraid::scnet
