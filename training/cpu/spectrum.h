#pragma once

#include "dsp/base/index.h"

/// The shapes of training/spectrum.py.
namespace unbraid::training {

constexpr Index kStems = 4;
constexpr Index kChannels = 2;  // mid and side
constexpr Index kBins = 2048;
constexpr Index kLinearRows = 256;
constexpr Index kPooledRows = 128;

}  // namespace unbraid::training
