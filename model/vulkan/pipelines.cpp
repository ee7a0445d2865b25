#include "model/vulkan/pipelines.h"

namespace unbraid::vulkan {
namespace {

constexpr std::uint32_t kAttentionCode[] = {
#include "attention.spv.inc"
};
constexpr std::uint32_t kNormaliseCode[] = {
#include "normalise.spv.inc"
};
constexpr std::uint32_t kProductCode[] = {
#include "product.spv.inc"
};
constexpr std::uint32_t kSkipCode[] = {
#include "skip.spv.inc"
};

/// By Shader.
constexpr std::array<std::span<const std::uint32_t>, 4> kCode{kAttentionCode, kNormaliseCode, kProductCode,
                                                              kSkipCode};

}  // namespace

Pipelines::Pipelines(const Device& device) : device_(device) {
  std::array<VkDescriptorSetLayoutBinding, kMostBindings> bindings{};
  for (std::uint32_t number = 0; number < kMostBindings; ++number) {
    bindings[number] = {.binding = number,
                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                        .descriptorCount = 1,
                        .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  }
  set_layout_ = device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                              {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                               .bindingCount = kMostBindings,
                               .pBindings = bindings.data()});
  VkDescriptorSetLayout set = set_layout();
  const VkPushConstantRange constants{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = kConstantBytes};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = 1,
                           .pSetLayouts = &set,
                           .pushConstantRangeCount = 1,
                           .pPushConstantRanges = &constants});
}

VkPipeline Pipelines::get(const Variant& variant) {
  Owned<VkPipeline>& pipeline = compiled_[variant];
  if (!pipeline) pipeline = compile(variant);
  return pipeline.get();
}

Owned<VkPipeline> Pipelines::compile(const Variant& variant) const {
  constexpr std::uint32_t kWordBytes = 4;
  const auto& [shader, values] = variant;
  const std::span<const std::uint32_t> code = kCode[static_cast<std::size_t>(shader)];
  const Owned<VkShaderModule> module = device_.create(vkCreateShaderModule, vkDestroyShaderModule,
                                                      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                       .codeSize = code.size_bytes(),
                                                       .pCode = code.data()});

  std::vector<VkSpecializationMapEntry> entries(values.size());
  for (std::uint32_t id = 0; id < values.size(); ++id)
    entries[id] = {.constantID = id, .offset = id * kWordBytes, .size = kWordBytes};
  const VkSpecializationInfo specialisation{.mapEntryCount = static_cast<std::uint32_t>(entries.size()),
                                            .pMapEntries = entries.data(),
                                            .dataSize = values.size() * kWordBytes,
                                            .pData = values.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main",
                .pSpecializationInfo = &specialisation},
      .layout = layout()};
  VkPipeline pipeline = nullptr;
  require(vkCreateComputePipelines(device_.handle(), nullptr, 1, &info, nullptr, &pipeline));
  return {pipeline, [device = device_.handle()](VkPipeline old) { vkDestroyPipeline(device, old, nullptr); }};
}

}  // namespace unbraid::vulkan
