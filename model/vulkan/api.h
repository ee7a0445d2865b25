#pragma once

#include <volk.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "model/vulkan/device_list.h"

// The edge of Vulkan's C interface.

namespace unbraid::vulkan {

/// Throws a DeviceError if the result is a failure.
void require(VkResult result);

/// Destroys a handle when it goes.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

/// Calls one of the functions that first give a count, and then fill an array.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// Those of `wanted` that are among `offered`.
std::vector<const char*> extensions_among(std::span<const VkExtensionProperties> offered,
                                          std::initializer_list<const char*> wanted);

/// Empty if Vulkan 1.1 cannot be loaded.
std::vector<VkPhysicalDevice> physical_devices();

}  // namespace unbraid::vulkan
