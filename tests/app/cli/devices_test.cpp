#include "tests/app/cli/cli_fixture.h"

namespace unbraid::test {
namespace {

using testing::HasSubstr;

class Devices : public CommandLine {
 protected:
  Words with_roformer(Words words) const {
    words.insert(words.end(), {"--config", fixture("networks/bs-roformer/config.yaml").string()});
    return words;
  }

  const std::string roformer = fixture("networks/bs-roformer/model.ckpt").string();
  const ScopedVariable shader_cache{"MESA_SHADER_CACHE_DIR", program("shader-cache").string()};
};

TEST_F(Devices, WithNoDriverOnlyVulkanByNameIsAnError) {
  const ScopedVariable no_drivers("VK_ICD_FILENAMES", (folder / "none.json").string());
  song("a.wav");
  EXPECT_EQ(lines_of(succeed("devices --json").out),
            Words{R"({"event":"device","device":"cpu","kind":"processor"})"});
  const Outcome refused = run("-n builtin -d vulkan a.wav");
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("no driver for Vulkan"));
  for (const char* const device : {"cuda", "cuda:1", "mps"})
    EXPECT_THAT(succeed("-n builtin a.wav -d", {device}).err,
                HasSubstr("best device, which is the processor"));
}

TEST_F(Devices, ARoformerRunsOnVulkanAndItsJobIsThenCompleteOnAnyDevice) {
  if (succeed("devices").out.find("vulkan:0") == std::string::npos)
    GTEST_SKIP() << "needs a driver for Vulkan";
  song("a.wav", 1, 1000);
  const Words model = with_roformer({"-n", roformer});
  EXPECT_THAT(succeed("a.wav --json --precision exact -d vulkan:0", model).out,
              HasSubstr(R"("event":"placed")"));
  const std::string again = succeed("a.wav --json --precision exact", model).out;
  EXPECT_THAT(again, HasSubstr(R"("event":"skipped")"));
  EXPECT_THAT(again, Not(HasSubstr(R"("event":"placed")")));
  EXPECT_THAT(succeed("a.wav -n builtin -d vulkan:0").err, HasSubstr("builtin runs on the processor"));
  EXPECT_EQ(run("a.wav -n builtin -d vulkan:200").exit_code, 2);

  const std::string check = run("models check --json -d vulkan:0", with_roformer({roformer})).out;
  EXPECT_THAT(check, AllOf(HasSubstr(R"("event":"device_check")"), HasSubstr(R"("right":true)")));
}

}  // namespace
}  // namespace unbraid::test
