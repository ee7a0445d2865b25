#include "model/vulkan/buffer.h"

namespace unbraid::vulkan {

Buffer::Buffer(Device& device, Index bytes, Home home) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = static_cast<VkDeviceSize>(bytes),
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (home == Home::device) info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  buffer_ = device.create(vkCreateBuffer, vkDestroyBuffer, info);
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.handle(), buffer_.get(), &needs);
  memory_ = device.allocate(needs, home);
  require(vkBindBufferMemory(device.handle(), buffer_.get(), memory_.get(), 0));
  void* mapped = nullptr;
  if (home == Home::host) require(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped));
  whole_ = {.buffer = buffer_.get(), .bytes = bytes, .mapped = static_cast<std::byte*>(mapped)};
}

Region GrowingBuffer::reserve(Index bytes) {
  if (bytes > buffer_.whole().bytes) {
    buffer_ = {};  // first, so that the two never need room at once
    buffer_ = Buffer(device_, bytes, home_);
  }
  return buffer_.whole().part(0, bytes);
}

}  // namespace unbraid::vulkan
