#include <gmock/gmock.h>

#include "dsp/os/atomic_file.h"
#include "model/import/obtain.h"
#include "model/placement/device_check.h"
#include "model/vulkan/accelerator.h"
#include "tests/model/vulkan/random_roformer.h"
#include "tests/model/vulkan/rig.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Placing : public test::OnDevice {
 protected:
  Placing() { store.install("tiny", file); }

  Model load(Placement placement = {}, Precision precision = Precision::fast,
             const std::string& name = "tiny") {
    placement.on_notice = [this](const std::string& line) { notices.push_back(line); };
    return obtain_model(store, {.name = name, .precision = precision, .placement = placement}).model;
  }

  std::string back_end(const Placement& placement = {}, Precision precision = Precision::fast) {
    return load(placement, precision).networks.front().back_end;
  }

  DeviceVerdict good_verdict() const {
    return {.device = device.name,
            .driver_version = device.driver_version,
            .exact = {110, 2, 20},
            .fast = {55, 1, 10}};
  }

  void keep(const DeviceVerdict& verdict) const { keep_verdict(verdict, verdict_file(network_hash(file))); }

  static void as_card(VkPhysicalDeviceProperties& properties) {
    properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  }

  const test::TemporaryFolder folder;
  const test::ScopedVariable cache{"XDG_CACHE_HOME", (folder / "cache").string()};
  const ModelStore store{folder / "models"};
  const ModelFile file = test::random_roformer();
  std::vector<std::string> notices;
};

TEST_F(Placing, ASoftwareDriverIsUsedOnlyWhenItIsNamed) {
  keep(good_verdict());
  EXPECT_EQ(back_end(), "");
  EXPECT_THAT(back_end({.device = device}), HasSubstr(device.name));
}

TEST_F(Placing, ACardIsUsedOnceItIsKnownToBeRightAndFaster) {
  const test::Disguise card(as_card);
  EXPECT_EQ(back_end(), "");
  const auto after = [&](const std::function<void(DeviceVerdict&)>& change,
                         Precision precision = Precision::fast) {
    DeviceVerdict verdict = good_verdict();
    change(verdict);
    keep(verdict);
    const std::string text = back_end({}, precision);
    return text.substr(text.rfind(' ') + 1);
  };
  EXPECT_EQ(after([](auto&) {}), "fast");
  EXPECT_EQ(back_end({.processor_only = true}), "");
  EXPECT_EQ(after([](auto&) {}, Precision::exact), "exact");
  EXPECT_EQ(after([](auto& verdict) { verdict.fast.seconds = 11; }), "");
  EXPECT_EQ(after([](auto& verdict) { verdict.exact.agreement = 69; }), "");
  EXPECT_EQ(after([](auto& verdict) { verdict.fast.agreement = 39; }), "exact");
  const auto no_room_for_exact = [](DeviceVerdict& verdict) { verdict.exact = {.processor_seconds = 20}; };
  EXPECT_EQ(after(no_room_for_exact), "fast");
  EXPECT_EQ(after(no_room_for_exact, Precision::exact), "");
  EXPECT_THAT(notices, testing::IsEmpty());
  EXPECT_EQ(after([](auto& verdict) { ++verdict.driver_version; }), "");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("checked again")));
}

TEST_F(Placing, ADeviceHasItsOwnCachedStemsButTheSameJobs) {
  const Model on_processor = load({}, Precision::fast, "tiny+vocals=builtin");
  const Model on_device = load({.device = device}, Precision::fast, "tiny+vocals=builtin");
  EXPECT_EQ(describe_places(on_processor), "");
  EXPECT_EQ(describe_places(on_device), "tiny on " + device.name + ", and builtin on the processor");
  EXPECT_EQ(on_device.hash, on_processor.hash);
  EXPECT_EQ(on_device.job_key({}), on_processor.job_key({}));
  for (const int stage : {0, 1}) EXPECT_NE(on_device.stage_key(stage, {}), on_processor.stage_key(stage, {}));
  EXPECT_EQ(load({.device = device}).networks.front().network, on_device.networks.front().network);
}

TEST_F(Placing, TheCheckTellsARightCardFromAWrongOneAndAFailingOne) {
  EXPECT_THAT(check_devices(store, {.name = "tiny", .placement = {.processor_only = true}}),
              testing::IsEmpty());
  EXPECT_THAT(check_devices(store, {.name = "builtin", .placement = {.device = device}}), testing::IsEmpty());
  const test::Disguise card(as_card);
  const auto keeping_kernels = vulkan::Accelerator::open(device);
  const auto check = [&] {
    return check_devices(store, {.name = "tiny", .placement = {.device = device}}).at(0);
  };
  const DeviceCheck right = check();
  EXPECT_THAT(describe(right), HasSubstr("is right"));
  EXPECT_GT(right.verdict.exact.agreement, 90);
  EXPECT_EQ(right.verdict.precision_for(Precision::fast), Precision::fast);
  EXPECT_EQ(back_end().empty(), !right.is_chosen());
  {
    const test::Intercept<&vkCmdDispatch> careless(
        [](auto real, auto commands, std::uint32_t groups, auto... rest) {
          if (groups != 12) real(commands, groups, rest...);  // attention along time
        });
    EXPECT_THAT(describe(check()), HasSubstr("gives wrong stems"));
  }
  back_end({.device = device});
  EXPECT_THAT(notices, ElementsAre(HasSubstr("gave wrong stems")));
  const test::Intercept<&vkQueueSubmit> lost([](auto...) { return VK_ERROR_DEVICE_LOST; });
  EXPECT_THAT(describe(check()), HasSubstr("failed: it stopped responding"));
  EXPECT_EQ(read_verdicts(verdict_file(network_hash(file))).size(), 1);
}

TEST_F(Placing, ADeviceThatIsMissingOrTooSmallIsRefusedWithTheCause) {
  EXPECT_THAT([] { find_device(99); }, test::fails_with("no device vulkan:99"));
  const test::Disguise small([](VkPhysicalDeviceProperties& properties) {
    as_card(properties);
    properties.limits.maxComputeSharedMemorySize = 16384;
  });
  EXPECT_THAT(graphics_cards(), testing::IsEmpty());
  EXPECT_THAT([] { find_device(); }, test::fails_with("cannot be used", "32 KiB"));
}

TEST(DeviceVerdicts, OfTheFirstVersionAreReadAndWrittenAlike) {
  const std::filesystem::path first = test::fixture("devices/version-1.json");
  const DeviceVerdict verdict = read_verdicts(first).at(0);
  EXPECT_EQ(verdict.device, "Example card");
  EXPECT_EQ(verdict.driver_version, 92286976);
  EXPECT_EQ(verdict.exact.agreement, 112.5);
  EXPECT_EQ(verdict.fast.seconds, 0.5);
  const test::TemporaryFolder folder;
  keep_verdict(verdict, folder / "verdicts.json");
  EXPECT_EQ(test::contents_of(folder / "verdicts.json"), test::contents_of(first));
}

TEST(DeviceVerdicts, ThatAreDamagedOrNewerCountAsNone) {
  const std::string text = test::contents_of(test::fixture("devices/version-1.json"));
  const test::TemporaryFolder folder;
  const auto read = [&](const std::string& contents) {
    write_file_atomically(folder / "verdicts.json", contents);
    return read_verdicts(folder / "verdicts.json");
  };
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"devices\": 1", "devices\": 2"},
                                 {"112.5", "\"high\""},
                                 {"\"failure\"", "\"other\""},
                                 {"]", ""}}) {
    EXPECT_THAT(read(std::string(text).replace(text.find(from), from.size(), to)), testing::IsEmpty()) << to;
  }
}

}  // namespace
}  // namespace unbraid
