#include "model/vulkan/commands.h"

#include <algorithm>
#include <limits>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid::vulkan {
namespace {

constexpr std::uint32_t kStepsPerSubmission = 256;

constexpr VkPipelineStageFlags kWorkStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags kWrites = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags kReads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;

/// Puts `access` in `stages` after all earlier work, in this submission or any other.
void put_barrier(VkCommandBuffer buffer, VkPipelineStageFlags stages, VkAccessFlags access) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = kWrites, .dstAccessMask = access};
  vkCmdPipelineBarrier(buffer, kWorkStages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

Commands::Commands(const Device& device)
    : device_(device), pipelines_(device), recording_(make_submission()), previous_(make_submission()) {}

Commands::Submission Commands::make_submission() const {
  const VkDescriptorPoolSize descriptors{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         kStepsPerSubmission * kMostBindings};
  Submission made;
  made.pool = device_.create(
      vkCreateCommandPool, vkDestroyCommandPool,
      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device_.queue_family()});
  made.sets = device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                              .maxSets = kStepsPerSubmission,
                              .poolSizeCount = 1,
                              .pPoolSizes = &descriptors});
  made.fence = device_.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = made.pool.get(),
                                         .commandBufferCount = 1};
  require(vkAllocateCommandBuffers(device_.handle(), &info, &made.buffer));
  return made;
}

void Commands::run(const std::stop_token& stop, FunctionRef<void()> record) {
  stop_ = stop;
  try {
    record();
    put_barrier(begin_step(0), VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    submit();
    wait_for(previous_);
  } catch (...) {
    vkQueueWaitIdle(device_.queue());  // it fails only if the device is lost, which is idle too
    for (Submission* const submission : {&recording_, &previous_}) {
      submission->steps = 0;
      submission->running_since.reset();
    }
    side_by_side_ = false;
    throw;
  }
}

void Commands::dispatch(const Dispatch& work) {
  assert(work.bindings.size() <= kMostBindings && work.constants.size() < kConstantBytes / 4);
  VkPipeline pipeline = pipelines_.get(work.variant);
  const Index most_groups = device_.limits().maxComputeWorkGroupCount[0];
  for (Index first = 0; first < work.groups;) {
    const auto affordable = static_cast<Index>(pace_.operations() / work.operations_per_group);
    const Index groups = std::min({work.groups - first, std::max<Index>(affordable, 1), most_groups});
    if (first > 0) submit();
    VkCommandBuffer buffer = begin_step(static_cast<double>(groups) * work.operations_per_group);
    vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind(buffer, work.bindings);
    std::array<std::uint32_t, kConstantBytes / 4> constants{static_cast<std::uint32_t>(first)};
    std::ranges::copy(work.constants, constants.begin() + 1);
    vkCmdPushConstants(buffer, pipelines_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, kConstantBytes,
                       constants.data());
    vkCmdDispatch(buffer, static_cast<std::uint32_t>(groups), 1, 1);
    first += groups;
  }
}

void Commands::copy(const Region& from, const Region& to) {
  assert(from.bytes == to.bytes);
  const VkBufferCopy bytes{.srcOffset = static_cast<VkDeviceSize>(from.offset),
                           .dstOffset = static_cast<VkDeviceSize>(to.offset),
                           .size = static_cast<VkDeviceSize>(from.bytes)};
  vkCmdCopyBuffer(begin_step(kOperationsPerByte * static_cast<double>(from.bytes)), from.buffer, to.buffer, 1,
                  &bytes);
}

void Commands::side_by_side(FunctionRef<void()> record) {
  side_by_side_ = true;
  record();
  side_by_side_ = false;
  needs_barrier_ = true;
}

VkCommandBuffer Commands::begin_step(double operations) {
  const bool is_full =
      recording_.steps == kStepsPerSubmission || recording_.operations + operations > pace_.operations();
  if (recording_.steps > 0 && is_full) submit();
  if (recording_.steps == 0) {
    require(vkResetCommandPool(device_.handle(), recording_.pool.get(), 0));
    require(vkResetDescriptorPool(device_.handle(), recording_.sets.get(), 0));
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require(vkBeginCommandBuffer(recording_.buffer, &info));
    recording_.operations = 0;
    needs_barrier_ = true;
  }
  if (needs_barrier_) put_barrier(recording_.buffer, kWorkStages, kReads | kWrites);
  needs_barrier_ = !side_by_side_;
  ++recording_.steps;
  recording_.operations += operations;
  return recording_.buffer;
}

void Commands::bind(VkCommandBuffer buffer, std::span<const Region> regions) const {
  VkDescriptorSetLayout layout = pipelines_.set_layout();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = recording_.sets.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  require(vkAllocateDescriptorSets(device_.handle(), &info, &set));
  for (std::uint32_t binding = 0; binding < regions.size(); ++binding) {
    const Region& region = regions[binding];
    assert(region.offset == device_.aligned(region.offset));
    if (const Index most = device_.limits().maxStorageBufferRange; region.bytes > most) {
      throw DeviceError(concat("it gives a kernel at most ", size_text(most),
                               " at once, and this chunk needs ", size_text(region.bytes)));
    }
    const VkDescriptorBufferInfo bytes{region.buffer, static_cast<VkDeviceSize>(region.offset),
                                       static_cast<VkDeviceSize>(region.bytes)};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &bytes};
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  }
  vkCmdBindDescriptorSets(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.layout(), 0, 1, &set, 0,
                          nullptr);
}

void Commands::submit() {
  throw_if_stopped(stop_);
  require(vkEndCommandBuffer(recording_.buffer));
  VkFence fence = recording_.fence.get();
  require(vkResetFences(device_.handle(), 1, &fence));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &recording_.buffer};
  recording_.running_since = Clock::now();
  require(vkQueueSubmit(device_.queue(), 1, &info, fence));
  std::swap(recording_, previous_);
  wait_for(recording_);
}

void Commands::wait_for(Submission& submission) {
  if (!submission.running_since) return;
  VkFence fence = submission.fence.get();
  // A driver must report a device that hangs as lost, so this does end.
  require(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, std::numeric_limits<std::uint64_t>::max()));
  const Clock::time_point start = std::max(*submission.running_since, last_finish_);
  last_finish_ = Clock::now();
  pace_.observe(submission.operations, std::chrono::duration<double>(last_finish_ - start).count());
  submission.running_since.reset();
  submission.steps = 0;
}

}  // namespace unbraid::vulkan
