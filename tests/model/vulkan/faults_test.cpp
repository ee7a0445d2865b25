#include <gmock/gmock.h>

#include <future>

#include "model/placement/placement.h"
#include "model/vulkan/accelerator.h"
#include "tests/model/vulkan/random_roformer.h"
#include "tests/model/vulkan/rig.h"
#include "tests/support/errors.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DeviceFault : public test::OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!IsSkipped()) keeping_kernels = vulkan::Accelerator::open(device);
  }

  void TearDown() override {
    keeping_kernels.reset();
    OnDevice::TearDown();
  }

  std::shared_ptr<const Network> load() {
    notices.clear();
    const Placement placement{.device = device,
                              .on_notice = [this](const auto& line) { notices.push_back(line); }};
    return build_placed("tiny", file, {.precision = Precision::exact}, placement).network;
  }

  void expect_whole_and_right(const std::shared_ptr<const Network>& network, int threads) const {
    EXPECT_GT(test::least_agreement(expected, test::separate_all(network, song, {}, 44100, threads)), 90);
  }

  /// Fails the middle one of all the calls that a song makes of a function.
  template <auto* kFunction>
  void fail_in_mid_song(VkResult result, const std::string& cause) {
    int calls = 0;
    {
      const auto network = load();
      const test::FailingCall<kFunction> never(-1, result);
      expect_whole_and_right(network, 1);
      calls = never.calls();
      EXPECT_EQ(network->device(), device.name);
    }
    for (const int threads : {1, 4}) {
      const auto network = load();
      const test::FailingCall<kFunction> fault(calls / 2, result);
      expect_whole_and_right(network, threads);
      EXPECT_THAT(notices,
                  ElementsAre(AllOf(HasSubstr("tiny goes on with the processor"), HasSubstr(cause))));
      EXPECT_EQ(network->device(), "");
      EXPECT_GT(fault.calls(), calls / 2);
    }
  }

  static ModelFile short_chunked() {
    test::RoformerSizes sizes;
    sizes.config.chunk_frames = 450;
    return test::random_roformer(sizes);
  }

  const ModelFile file = short_chunked();
  const AudioBuffer song = test::noise(2, 1600);
  const AudioBuffer expected = test::separate_all(build_model("tiny", file, Precision::exact).network, song);
  std::vector<std::string> notices;
  std::shared_ptr<vulkan::Accelerator> keeping_kernels;
};

TEST_F(DeviceFault, ASongGoesOnWithTheProcessorWhenTheDeviceIsLost) {
  fail_in_mid_song<&vkQueueSubmit>(VK_ERROR_DEVICE_LOST, "stopped responding");
  fail_in_mid_song<&vkWaitForFences>(VK_ERROR_DEVICE_LOST, "stopped responding");
}

TEST_F(DeviceFault, ASongGoesOnWithTheProcessorWhenAnAllocationFails) {
  fail_in_mid_song<&vkAllocateDescriptorSets>(VK_ERROR_OUT_OF_DEVICE_MEMORY, "ran out of memory");
}

TEST_F(DeviceFault, ASongGoesOnWhenAnotherJobFindsNoMemoryForItsLongerChunk) {
  const auto network = load();
  BufferSource source(song, 44100);
  Separator separator(network, source, scan_profile(source), {}, {});
  AudioBuffer stems(expected.channels(), song.frames());
  separator.read(0, AudioView(stems).frame_range(0, 100));
  EXPECT_EQ(network->device(), device.name);

  const test::FailingCall<&vkAllocateMemory> fault(0, VK_ERROR_OUT_OF_DEVICE_MEMORY);
  const AudioBuffer longer = test::separate_chunk(*network, song);
  separator.read(100, AudioView(stems).frame_range(100, song.frames() - 100));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("ran out of memory")));
  EXPECT_GT(test::least_agreement(expected, stems), 90);
  EXPECT_EQ(test::max_difference(longer, test::separate_chunk(*network, song)), 0);
}

TEST_F(DeviceFault, AnyAllocationOfMemoryMayFailAndNoneIsLeft) {
  keeping_kernels.reset();
  int held = 0;
  const test::Intercept<&vkBindBufferMemory> binding([&](auto real, auto... arguments) {
    ++held;
    return real(arguments...);
  });
  const test::Intercept<&vkFreeMemory> freeing([&](auto real, auto... arguments) {
    --held;
    real(arguments...);
  });
  int failing = 0;
  for (bool has_failed = true; has_failed; ++failing) {
    const test::FailingCall<&vkAllocateMemory> fault(failing, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    expect_whole_and_right(load(), 1);
    has_failed = fault.calls() > failing;
    EXPECT_EQ(held, 0);
    ASSERT_EQ(notices.size(), has_failed ? 1 : 0);
  }
  EXPECT_GT(failing, 6);
}

TEST_F(DeviceFault, OnlyIntegratedGraphicsGoPastTheirOwnHeap) {
  keeping_kernels.reset();
  // The one real type of memory passes for two: a small one on the device, and a large one on the host.
  const test::Intercept<&vkGetPhysicalDeviceMemoryProperties> heaps([](auto real, auto physical,
                                                                       auto* memory) {
    real(physical, memory);
    memory->memoryTypeCount = 2;
    memory->memoryHeapCount = 2;
    memory->memoryTypes[0] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    memory->memoryTypes[1] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1};
    memory->memoryHeaps[0] = {1'500'000, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
    memory->memoryHeaps[1] = {1'000'000'000, 0};
  });
  const test::Intercept<&vkGetBufferMemoryRequirements> types(
      [](auto real, auto handle, auto buffer, auto* needs) {
        real(handle, buffer, needs);
        needs->memoryTypeBits = 0b11;
      });
  const test::Intercept<&vkAllocateMemory> one_type([](auto real, auto handle, auto* info, auto... rest) {
    VkMemoryAllocateInfo changed = *info;
    changed.memoryTypeIndex = 0;
    return real(handle, &changed, rest...);
  });
  device.kind = vulkan::DeviceKind::discrete;
  expect_whole_and_right(load(), 1);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("ran out of memory")));
  device.kind = vulkan::DeviceKind::integrated;
  expect_whole_and_right(load(), 1);
  EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(DeviceFault, ResultsThatAreNotNumbersAreMadeAgainOnTheProcessor) {
  const auto network = load();
  const test::Intercept<&vkCmdCopyBuffer> garble(
      [](auto, auto commands, auto, VkBuffer to, auto, auto* bytes) {
        vkCmdFillBuffer(commands, to, bytes->dstOffset, bytes->size, 0xFFFFFFFF);
      });
  expect_whole_and_right(network, 1);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("not numbers")));
}

TEST_F(DeviceFault, AStopIsNoFaultAndEndsAWaitForTheDevice) {
  const auto network = load();
  std::stop_source source;
  const auto run = [&] { test::separate_chunk(*network, song, {.stop = source.get_token()}); };
  keeping_kernels->take_turn({}, [&](vulkan::Commands&, vulkan::Scratch&) {
    std::future<void> waiting = std::async(std::launch::async, run);
    EXPECT_EQ(waiting.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
    source.request_stop();
    EXPECT_THROW(waiting.get(), Error);
  });
  source = {};
  {
    const test::Intercept<&vkCmdDispatch> stopper([&](auto real, auto... arguments) {
      source.request_stop();
      real(arguments...);
    });
    EXPECT_THAT(run, test::fails_with("cancelled"));
  }
  expect_whole_and_right(network, 2);
  EXPECT_EQ(network->device(), device.name);
  EXPECT_THAT(notices, testing::IsEmpty());
}

}  // namespace
}  // namespace unbraid
