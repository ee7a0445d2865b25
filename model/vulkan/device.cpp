#include "model/vulkan/device.h"

#include <algorithm>

namespace unbraid::vulkan {
namespace {

Owned<VkDevice> open_device(VkPhysicalDevice physical, std::uint32_t queue_family) {
  // The specification requires this of any device that offers it.
  const std::vector<const char*> extensions = extensions_among(
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr),
      {"VK_KHR_portability_subset"});
  const float priority = 0.5F;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = nullptr;
  require(vkCreateDevice(physical, &info, nullptr, &device));
  return {device, [](VkDevice old) { vkDestroyDevice(old, nullptr); }};
}

}  // namespace

std::optional<std::uint32_t> compute_family_of(VkPhysicalDevice device) {
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (const VkQueueFlags unwanted : {VkQueueFlags{VK_QUEUE_GRAPHICS_BIT}, VkQueueFlags{0}}) {
    for (std::uint32_t family = 0; family < families.size(); ++family) {
      if ((families[family].queueFlags & (VK_QUEUE_COMPUTE_BIT | unwanted)) == VK_QUEUE_COMPUTE_BIT)
        return family;
    }
  }
  return std::nullopt;
}

Device::Device(const DeviceInfo& info) : kind_(info.kind) {
  if (!info.problem.empty()) throw DeviceError(info.problem);
  const std::vector<VkPhysicalDevice> devices = physical_devices();
  if (info.number >= std::ssize(devices)) throw DeviceError("it has been unplugged");
  VkPhysicalDevice physical = devices[info.number];

  VkPhysicalDeviceMaintenance3Properties maintenance{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &maintenance};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  limits_ = properties.properties.limits;
  largest_allocation_ = maintenance.maxMemoryAllocationSize;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory_);

  queue_family_ = compute_family_of(physical).value();
  device_ = open_device(physical, queue_family_);
  vkGetDeviceQueue(handle(), queue_family_, 0, &queue_);
}

Index Device::aligned(Index bytes) const {
  constexpr Index kQuadBytes = 16;
  return round_up(bytes, std::max(static_cast<Index>(limits_.minStorageBufferOffsetAlignment), kQuadBytes));
}

/// The best first. Integrated graphics may call only a small share of the system's memory their own, but
/// reach the rest as quickly. A discrete card would crawl through it.
std::vector<VkMemoryPropertyFlags> Device::memory_choices(Home home) const {
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  if (home == Home::host) return {kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMapped};
  if (kind_ == DeviceKind::integrated) return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
}

/// Heaps are counted here, since some drivers would hand out more than one holds, and then page it.
std::optional<std::uint32_t> Device::memory_type_for(const VkMemoryRequirements& needs, Home home) const {
  if (needs.size > largest_allocation_ || allocations_ == limits_.maxMemoryAllocationCount)
    return std::nullopt;
  for (const VkMemoryPropertyFlags wanted : memory_choices(home)) {
    for (std::uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      const auto [flags, heap] = memory_.memoryTypes[type];
      const bool suits = (needs.memoryTypeBits >> type & 1) != 0 && (flags & wanted) == wanted;
      if (suits && heap_bytes_[heap] + needs.size <= memory_.memoryHeaps[heap].size) return type;
    }
  }
  return std::nullopt;
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, Home home) {
  const std::lock_guard lock(mutex_);
  const std::optional<std::uint32_t> type = memory_type_for(needs, home);
  if (!type) require(VK_ERROR_OUT_OF_DEVICE_MEMORY);
  const std::uint32_t heap = memory_.memoryTypes[*type].heapIndex;
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = *type};
  VkDeviceMemory memory = nullptr;
  require(vkAllocateMemory(handle(), &info, nullptr, &memory));
  heap_bytes_[heap] += needs.size;
  ++allocations_;
  return {memory, [this, heap, bytes = needs.size](VkDeviceMemory old) {
            const std::lock_guard freeing(mutex_);
            vkFreeMemory(handle(), old, nullptr);
            heap_bytes_[heap] -= bytes;
            --allocations_;
          }};
}

}  // namespace unbraid::vulkan
