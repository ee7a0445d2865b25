#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "model/vulkan/api.h"

namespace unbraid::vulkan {

/// Where memory lies.
enum class Home {
  device,  // quick for kernels
  host,    // mapped, for uploads and downloads
};

/// A family of queues that can compute. One that does not also draw leaves the screen more responsive.
std::optional<std::uint32_t> compute_family_of(VkPhysicalDevice device);

/// An open device with one queue. It outlives all that is made from it.
class Device {
 public:
  /// Throws a DeviceError if it cannot be opened.
  explicit Device(const DeviceInfo& info);

  VkDevice handle() const { return device_.get(); }
  VkQueue queue() const { return queue_; }
  std::uint32_t queue_family() const { return queue_family_; }
  const VkPhysicalDeviceLimits& limits() const { return limits_; }

  /// Rounds up to where a kernel may be given a part of a buffer.
  Index aligned(Index bytes) const;

  /// Throws a DeviceError if there is no room. Any thread may call it.
  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, Home home);

  /// Takes a vkCreate function, and the vkDestroy that goes with it.
  template <class Handle, class Info>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                       const Info& info) const {
    Handle made = nullptr;
    require(make(handle(), &info, nullptr, &made));
    return {made, [device = handle(), destroy](Handle old) { destroy(device, old, nullptr); }};
  }

 private:
  std::vector<VkMemoryPropertyFlags> memory_choices(Home home) const;
  std::optional<std::uint32_t> memory_type_for(const VkMemoryRequirements& needs, Home home) const;

  DeviceKind kind_;
  VkPhysicalDeviceLimits limits_{};
  VkDeviceSize largest_allocation_ = 0;
  VkPhysicalDeviceMemoryProperties memory_{};
  std::uint32_t queue_family_ = 0;
  Owned<VkDevice> device_;
  VkQueue queue_ = nullptr;

  std::mutex mutex_;  // guards the two below
  std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> heap_bytes_{};
  std::uint32_t allocations_ = 0;
};

}  // namespace unbraid::vulkan
