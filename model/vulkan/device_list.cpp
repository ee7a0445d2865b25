#include "model/vulkan/device_list.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "model/vulkan/device.h"
#include "model/vulkan/pipelines.h"

namespace unbraid::vulkan {
namespace {

DeviceKind kind_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return DeviceKind::discrete;
  if (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) return DeviceKind::integrated;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? DeviceKind::software : DeviceKind::other;
}

Index largest_local_heap(VkPhysicalDevice device) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  VkDeviceSize bytes = 0;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) bytes = std::max(bytes, heap.size);
  }
  return static_cast<Index>(bytes);
}

std::string problem_of(VkPhysicalDevice device, const VkPhysicalDeviceProperties& properties) {
  const VkPhysicalDeviceLimits& limits = properties.limits;
  if (properties.apiVersion < VK_API_VERSION_1_1) return "its driver is older than Vulkan 1.1";
  if (!compute_family_of(device)) return "it cannot compute";
  if (std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) < kGroupThreads)
    return concat("it cannot run ", kGroupThreads, " threads in a group");
  if (limits.maxComputeSharedMemorySize < kSharedBytes)
    return concat("it has less than ", kSharedBytes >> 10, " KiB of shared memory");
  if (limits.maxPerStageDescriptorStorageBuffers < kMostBindings)
    return concat("it cannot give a kernel ", kMostBindings, " buffers");
  return "";
}

}  // namespace

std::string_view name_of(DeviceKind kind) {
  if (kind == DeviceKind::discrete) return "discrete";
  if (kind == DeviceKind::integrated) return "integrated";
  return kind == DeviceKind::software ? "software" : "other";
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (VkPhysicalDevice device : physical_devices()) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    devices.push_back({.number = static_cast<int>(devices.size()),
                       .name = printable(properties.deviceName),
                       .kind = kind_of(properties.deviceType),
                       .memory_bytes = largest_local_heap(device),
                       .driver_version = properties.driverVersion,
                       .problem = problem_of(device, properties)});
  }
  return devices;
}

}  // namespace unbraid::vulkan
