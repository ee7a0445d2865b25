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

  const ModelFile file = test::random_roformer();
  const AudioBuffer song = test::noise(2, 7000);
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
  const test::MemoryMeter meter;
  int failing = 0;
  for (;; ++failing) {
    bool has_failed = false;
    const test::Intercept<&vkCreateBuffer> fault([&, calls = 0](auto real, auto... arguments) mutable {
      has_failed = has_failed || calls == failing;
      return calls++ == failing ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real(arguments...);
    });
    expect_whole_and_right(load(), 1);
    EXPECT_EQ(meter.bytes(), 0);
    ASSERT_EQ(notices.size(), has_failed ? 1 : 0);
    if (!has_failed) break;
  }
  EXPECT_GT(failing, 6);
}

TEST_F(DeviceFault, ANetworkThatIsLargerThanTheHeapRunsOnTheProcessor) {
  keeping_kernels.reset();
  const test::Intercept<&vkGetPhysicalDeviceMemoryProperties> small(
      [](auto real, auto physical, auto* memory) {
        real(physical, memory);
        memory->memoryHeaps[0].size = 100'000;
      });
  expect_whole_and_right(load(), 1);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("ran out of memory")));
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
