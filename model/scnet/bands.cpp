#include "model/scnet/bands.h"

#include <cmath>

namespace unbraid::scnet {
namespace {

Level plan_level(const Config& config, Index rows) {
  const auto edge = [&](double share) {
    return static_cast<Index>(std::ceil(static_cast<double>(rows) * share));
  };
  const std::array edges{Index{0}, edge(config.band_shares[0]),
                         edge(config.band_shares[0] + config.band_shares[1]), rows};
  Level level{rows, 0, {}};
  for (int index = 0; index < kBands; ++index) {
    const Index stride = config.band_strides[index];
    const Index kernel = config.band_kernels[index];
    const Index count = edges[index + 1] - edges[index];
    const Index padding = stride == 1 ? kernel - 1 : round_up(count, stride) - count;
    const Index packed = floor_div(count + padding - kernel, stride) + 1;
    const Index unpacked = (packed - 1) * stride + kernel;
    level.bands[index] = {edges[index], count,       level.packed_rows,
                          packed,       padding / 2, (unpacked - count) / 2};
    level.packed_rows += packed;
  }
  return level;
}

}  // namespace

std::vector<Level> plan_levels(const Config& config) {
  std::vector<Level> levels{plan_level(config, config.fft_size / 2 + 1)};
  while (std::ssize(levels) < config.levels())
    levels.push_back(plan_level(config, levels.back().packed_rows));
  return levels;
}

}  // namespace unbraid::scnet
