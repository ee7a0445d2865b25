#pragma once

#include "model/vulkan/accelerator.h"
#include "model/vulkan/kernels.h"

namespace unbraid::vulkan {

/// A linear layer as PyTorch keeps it.
struct Dense {
  Index outputs = 0;
  Index inputs = 0;
  std::vector<float> weights;  // [outputs, inputs]
  std::vector<float> bias;     // [outputs]
};

/// The constants of one network, in a few large buffers on a device. What it returns lasts as long as it
/// does. Each function throws a DeviceError if there is no room.
class ResidentWeights {
 public:
  ResidentWeights(std::shared_ptr<Accelerator> accelerator, Storage storage);

  Accelerator& accelerator() const { return *accelerator_; }
  Storage storage() const { return storage_; }

  /// As float32, with zeros up to a quad.
  Region add(std::vector<float> values);
  Matrix add(const Dense& layer);
  /// For Finish::glu. The second half of its outputs gates the first.
  Matrix add_gated(const Dense& layer);
  /// For Finish::rotate, on sequences of up to `length`. `turns` has each pair's angle for one position.
  Region add_turns(std::span<const float> turns, Index length);

 private:
  struct Block {
    Buffer buffer;
    Index used = 0;
  };

  /// `order` has the layer's output for each column of each tile, or -1 for none.
  Matrix add_tiles(const Dense& layer, std::span<const Index> order, Index outputs);
  Region find_room(Index bytes);
  Region upload(std::span<const std::byte> bytes);

  std::shared_ptr<Accelerator> accelerator_;
  Storage storage_;
  std::vector<Block> blocks_;
};

}  // namespace unbraid::vulkan
