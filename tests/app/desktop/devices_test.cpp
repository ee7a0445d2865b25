#include <gmock/gmock.h>

#include "model/import/obtain.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"

namespace unbraid::test {
namespace {

using DeviceWindow = Desktop;

TEST_F(DeviceWindow, RunsARoformerOnTheChosenDeviceAndSaysSo) {
  const ScopedVariable shader_cache("MESA_SHADER_CACHE_DIR", program("shader-cache").string());
  const std::vector<vulkan::DeviceInfo> devices = vulkan::list_devices();
  if (devices.empty()) GTEST_SKIP() << "needs a driver for Vulkan";
  const std::filesystem::path network = fixture("networks/bs-roformer");
  add_model(ModelStore(), network / "model.ckpt", network / "config.yaml", "tiny");
  Preferences chosen = Preferences::load();
  chosen.model = "tiny";
  chosen.separation_device = QString::fromStdString(devices.front().name);
  chosen.save();
  const std::filesystem::path song = write_audio(folder / "song.wav", glide(2, 2000, 44100, 1));

  run([&] {
    drop({song});
    wait_for_model("tiny");
    point_in("GPU");
    EXPECT_EQ(in_window([] { return find("GPU")->accessibleDescription().toStdString(); }),
              "Running tiny on " + devices.front().name);
    click("GPU");
    wait_for_dialog("Preferences");
    click("Where RoFormers run");
    keys("Home");
    keys("Down");
    keys("Return");
    click("Done");
    wait_for_main_window();
    EXPECT_EQ(services->model("tiny").networks.front().back_end, "");
  });
  EXPECT_EQ(Preferences::load().separation_device, "cpu");
}

TEST_F(DeviceWindow, SaysThatTheChosenDeviceIsMissing) {
  Preferences chosen = Preferences::load();
  chosen.separation_device = "Unplugged <b>card";
  chosen.save();
  const std::filesystem::path song = write_audio(folder / "song.wav", glide(2, 2000, 44100, 1));
  run([&] {
    drop({song});
    wait_for_text("Unplugged <b>card was not found");
    wait_for_text("Stems ready");
  });
}

}  // namespace
}  // namespace unbraid::test
