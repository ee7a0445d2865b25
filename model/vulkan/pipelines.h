#pragma once

#include <map>

#include "model/vulkan/device.h"

namespace unbraid::vulkan {

// The most that any shader asks of a device.
constexpr std::uint32_t kGroupThreads = 256;
constexpr std::uint32_t kSharedBytes = 32 << 10;
constexpr std::uint32_t kMostBindings = 5;
constexpr std::uint32_t kConstantBytes = 64;  // every device has at least 128

/// The files in shaders/.
enum class Shader { attention, normalise, product, skip };

/// A shader with values for its specialisation constants, in the order of their ids.
using Variant = std::pair<Shader, std::vector<std::uint32_t>>;

/// Has the driver compile each variant when it is first wanted. All have one layout.
class Pipelines {
 public:
  explicit Pipelines(const Device& device);

  VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }
  VkPipelineLayout layout() const { return layout_.get(); }
  VkPipeline get(const Variant& variant);

 private:
  Owned<VkPipeline> compile(const Variant& variant) const;

  const Device& device_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  std::map<Variant, Owned<VkPipeline>> compiled_;
};

}  // namespace unbraid::vulkan
