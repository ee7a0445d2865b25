#include "model/vulkan/resident_weights.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace unbraid::vulkan {
namespace {

template <class Value>
std::vector<Value> tiled_weights(const Dense& layer, std::span<const Index> order) {
  const auto largest = static_cast<float>(Eigen::NumTraits<Value>::highest());
  const Index depth = round_up(layer.inputs, kTileDepth);
  std::vector<Value> tiled(order.size() * depth, Value(0.0F));
  for (Index tile = 0; tile < std::ssize(order) / kTileColumns; ++tile) {
    const std::span<const Index> outputs = order.subspan(tile * kTileColumns, kTileColumns);
    for (Index input = 0; input < layer.inputs; ++input) {
      Value* const row = &tiled[(tile * depth + input) * kTileColumns];
      for (Index column = 0; column < kTileColumns; ++column) {
        if (outputs[column] < 0) continue;
        row[column] =
            Value(std::clamp(layer.weights[outputs[column] * layer.inputs + input], -largest, largest));
      }
    }
  }
  return tiled;
}

}  // namespace

ResidentWeights::ResidentWeights(std::shared_ptr<Accelerator> accelerator, Storage storage)
    : accelerator_(std::move(accelerator)), storage_(storage) {}

Region ResidentWeights::add(std::vector<float> values) {
  values.resize(round_up(std::ssize(values), kQuad));
  return upload(std::as_bytes(std::span(values)));
}

Matrix ResidentWeights::add(const Dense& layer) {
  std::vector<Index> order(round_up(layer.outputs, kTileColumns), -1);
  std::iota(order.begin(), order.begin() + layer.outputs, 0);
  return add_tiles(layer, order, layer.outputs);
}

Matrix ResidentWeights::add_gated(const Dense& layer) {
  constexpr Index kHalfTile = kTileColumns / 2;
  const Index outputs = layer.outputs / 2;
  std::vector<Index> order(round_up(layer.outputs, kTileColumns), -1);
  for (Index output = 0; output < outputs; ++output) {
    const Index column = output / kHalfTile * kTileColumns + output % kHalfTile;
    order[column] = output;
    order[column + kHalfTile] = outputs + output;
  }
  return add_tiles(layer, order, outputs);
}

/// The table is made here because Vulkan allows a device's sine an error of 1 in 2,000.
Region ResidentWeights::add_turns(std::span<const float> turns, Index length) {
  const Index width = round_up(2 * std::ssize(turns), kQuad);
  std::vector<float> table(length * width);
  for (Index position = 0; position < length; ++position) {
    for (Index pair = 0; pair < std::ssize(turns); ++pair) {
      const float angle = static_cast<float>(position) * turns[pair];  // rounded, as it was in training
      table[position * width + 2 * pair] = std::cos(angle);
      table[position * width + 2 * pair + 1] = std::sin(angle);
    }
  }
  return add(std::move(table));
}

Matrix ResidentWeights::add_tiles(const Dense& layer, std::span<const Index> order, Index outputs) {
  std::vector<float> bias(order.size());
  std::ranges::transform(order, bias.begin(),
                         [&](Index output) { return output < 0 ? 0 : layer.bias[output]; });
  const auto upload_all = [this](const auto& values) { return upload(std::as_bytes(std::span(values))); };
  return {.weights = storage_ == Storage::float32 ? upload_all(tiled_weights<float>(layer, order))
                                                  : upload_all(tiled_weights<Eigen::half>(layer, order)),
          .bias = add(std::move(bias)),
          .storage = storage_,
          .inputs = round_up(layer.inputs, kQuad),
          .outputs = round_up(outputs, kQuad),
          .tiles = std::ssize(order) / kTileColumns};
}

/// A device may allow only 4,096 allocations. Blocks double, so that a small network takes little.
Region ResidentWeights::find_room(Index bytes) {
  constexpr Index kFirstBlock = 1 << 20;
  constexpr Index kDoublings = 6;
  Device& device = accelerator_->device();
  const auto has_room = [bytes](const Block& block) {
    return block.used + bytes <= block.buffer.whole().bytes;
  };
  auto block = std::ranges::find_if(blocks_, has_room);
  if (block == blocks_.end()) {
    const Index usual = kFirstBlock << std::min<Index>(std::ssize(blocks_), kDoublings);
    block = blocks_.insert(block, {Buffer(device, std::max(bytes, usual), Home::device)});
  }
  const Region room = block->buffer.whole().part(block->used, bytes);
  block->used += device.aligned(bytes);
  return room;
}

Region ResidentWeights::upload(std::span<const std::byte> bytes) {
  const Region room = find_room(std::ssize(bytes));
  accelerator_->take_turn({.priority = Priority::playhead}, [&](Commands& commands, Scratch& scratch) {
    const Region staged = scratch.transfer.reserve(room.bytes);
    std::ranges::copy(bytes, staged.mapped);
    commands.run({}, [&] { commands.copy(staged, room); });
  });
  return room;
}

}  // namespace unbraid::vulkan
