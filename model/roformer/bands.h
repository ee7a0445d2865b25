#pragma once

#include "model/layers/band_layers.h"
#include "model/roformer/config.h"

namespace unbraid::roformer {

/// The bins at which each of `count` mel filters is above zero, on Slaney's scale as librosa lays them out.
/// The first is stretched to bin 0, and the last to the last bin.
std::vector<ColumnRun> mel_bands(Index count, Index fft_size, Index rate);

/// The bins of each band of the network whose tensors are `weights`. Throws if they do not fit the config.
std::vector<ColumnRun> plan_bands(Kind kind, const Config& config, const Weights& weights);

}  // namespace unbraid::roformer
