#pragma once

#include <cassert>
#include <cstddef>

#include "model/vulkan/device.h"

namespace unbraid::vulkan {

/// Some bytes of a buffer that someone else owns.
struct Region {
  VkBuffer buffer = nullptr;
  Index offset = 0;
  Index bytes = 0;
  std::byte* mapped = nullptr;  // its first byte, if it is at home on the host

  Region part(Index first, Index count) const {
    assert(first >= 0 && first + count <= bytes);
    return {buffer, offset + first, count, mapped != nullptr ? mapped + first : nullptr};
  }
};

/// A buffer with memory of its own.
class Buffer {
 public:
  Buffer() = default;
  /// Throws a DeviceError if there is no room.
  Buffer(Device& device, Index bytes, Home home);

  const Region& whole() const { return whole_; }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  Region whole_;
};

/// A buffer that is replaced whenever a larger one is needed.
class GrowingBuffer {
 public:
  GrowingBuffer(Device& device, Home home) : device_(device), home_(home) {}

  /// Its contents are unspecified. No work that uses an earlier result may be under way.
  Region reserve(Index bytes);

 private:
  Device& device_;
  Home home_;
  Buffer buffer_;
};

}  // namespace unbraid::vulkan
