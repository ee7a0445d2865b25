#pragma once

#include <span>
#include <vector>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

struct Bars {
  int meter = 4;
  std::vector<int> downbeats;  // places among the beats
};

/// Groups two or more beats, which are frames, into bars of 3, 4, 5 or 7. An odd bar may lie between them.
Bars find_bars(std::span<const double> beats, const Accents& accents, const Notes& notes);

}  // namespace unbraid::analysis
