#pragma once

#include "model/layers/band_layers.h"
#include "model/roformer/config.h"
#include "model/vulkan/resident_weights.h"

namespace unbraid::vulkan {

/// Attention and a feed-forward layer. The gains of each norm are folded into the matrix after it.
struct BlockWeights {
  Index heads = 0;
  Index head_width = 0;
  Matrix to_heads;  // as attention() takes them
  Matrix from_heads;
  Matrix widen;
  Matrix narrow;
};

struct TransformerWeights {
  std::vector<BlockWeights> blocks;
  Region turns;
  std::optional<Region> output_gains;
};

struct LayerWeights {
  TransformerWeights along_time;
  TransformerWeights across_bands;
};

/// One band's mask: tanh follows each layer but the last, which is gated.
using Perceptron = std::vector<Matrix>;

/// A RoFormer on a device.
struct RoformerWeights {
  /// Reads the estimators with the numbers `wanted`. Throws an Error if the tensors do not match the config,
  /// and a DeviceError if the device cannot take them.
  RoformerWeights(ResidentWeights empty, roformer::Kind kind, const roformer::Config& config,
                  const Weights& weights, std::vector<ColumnRun> band_values, std::span<const Index> wanted);

  ResidentWeights resident;      // it owns all of the regions
  std::vector<ColumnRun> bands;  // where each lies among the values of a column
  bool skip_connection = false;
  std::vector<Matrix> split;  // by band
  std::vector<LayerWeights> layers;
  std::vector<std::vector<Perceptron>> estimators;  // by stem and band
};

}  // namespace unbraid::vulkan
