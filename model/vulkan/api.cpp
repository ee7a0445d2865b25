#include "model/vulkan/api.h"

#include <algorithm>

#include "dsp/base/text.h"

namespace unbraid::vulkan {
namespace {

VkInstance create_instance() {
  if (volkInitialize() != VK_SUCCESS || volkGetInstanceVersion() < VK_API_VERSION_1_1) return nullptr;
  // Without this, the loader hides drivers that translate to another interface, such as MoltenVK.
  const std::vector<const char*> extensions =
      extensions_among(enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
                       {VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME});
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Unbraid",
                                      .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application,
                            .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                            .ppEnabledExtensionNames = extensions.data()};
  if (!extensions.empty()) info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  VkInstance instance = nullptr;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) return nullptr;
  volkLoadInstance(instance);
  return instance;
}

}  // namespace

void require(VkResult result) {
  if (result >= VK_SUCCESS) return;
  if (result == VK_ERROR_DEVICE_LOST) throw DeviceError("it stopped responding");
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
    throw DeviceError("it ran out of memory");
  throw DeviceError(concat("its driver gave Vulkan's error ", static_cast<int>(result)));
}

std::vector<const char*> extensions_among(std::span<const VkExtensionProperties> offered,
                                          std::initializer_list<const char*> wanted) {
  std::vector<const char*> names;
  for (const char* const name : wanted) {
    const auto has_name = [name](const VkExtensionProperties& extension) {
      return std::string_view(extension.extensionName) == name;
    };
    if (std::ranges::any_of(offered, has_name)) names.push_back(name);
  }
  return names;
}

std::vector<VkPhysicalDevice> physical_devices() {
  // It lasts as long as the process, since volk's table of functions belongs to it.
  static VkInstance instance = create_instance();
  if (instance == nullptr) return {};
  std::vector<VkPhysicalDevice> devices = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  std::erase(devices, nullptr);  // left by a call that failed
  return devices;
}

}  // namespace unbraid::vulkan
