#pragma once

#include <chrono>
#include <stop_token>

#include "dsp/base/function_ref.h"
#include "model/vulkan/buffer.h"
#include "model/vulkan/pace.h"
#include "model/vulkan/pipelines.h"

namespace unbraid::vulkan {

/// What moving a byte costs a card, in the operations by which submissions are measured.
constexpr double kOperationsPerByte = 16;

/// One run of a shader, whose groups do not depend on each other.
struct Dispatch {
  Variant variant;
  std::vector<Region> bindings;
  /// The shader's push constants after the first, which is the number of the first group.
  std::vector<std::uint32_t> constants;
  Index groups = 0;
  double operations_per_group = 0;
};

/// Cuts a stream of work into short submissions, and records one while the device runs the one before. Each
/// step sees the results of all earlier ones. One thread uses it at a time.
class Commands {
 public:
  explicit Commands(const Device& device);

  /// Runs the steps that `record` gives. Whether it returns or throws, the device is then idle. It throws a
  /// DeviceError if the device fails, and looks for a stop before each submission.
  void run(const std::stop_token& stop, FunctionRef<void()> record);

  // For `record`.
  void dispatch(const Dispatch& work);
  void copy(const Region& from, const Region& to);
  /// The steps that `record` gives are independent, so small ones can fill the device together.
  void side_by_side(FunctionRef<void()> record);

 private:
  using Clock = std::chrono::steady_clock;

  struct Submission {
    Owned<VkCommandPool> pool;
    Owned<VkDescriptorPool> sets;
    Owned<VkFence> fence;
    VkCommandBuffer buffer = nullptr;
    std::uint32_t steps = 0;  // 0 until recording begins
    double operations = 0;
    std::optional<Clock::time_point> running_since;
  };

  Submission make_submission() const;
  /// Makes room for a step, and puts it after those that it depends on.
  VkCommandBuffer begin_step(double operations);
  void bind(VkCommandBuffer buffer, std::span<const Region> regions) const;
  void submit();
  void wait_for(Submission& submission);

  const Device& device_;
  Pipelines pipelines_;
  Pace pace_;
  Submission recording_;
  Submission previous_;
  Clock::time_point last_finish_;
  std::stop_token stop_;
  bool side_by_side_ = false;
  bool needs_barrier_ = true;
};

}  // namespace unbraid::vulkan
