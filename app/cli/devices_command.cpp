#include "app/cli/commands.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/os/cpu.h"
#include "model/vulkan/device_list.h"

namespace unbraid::cli {

int devices_command(const Invocation& call) {
  Arguments arguments("Usage: unbraid devices    List what -d can name");
  call.output.add_options(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;
  if (!words->empty()) throw usage_error("`unbraid devices` takes no names or files");

  const auto row = [&](std::string_view device, std::string_view kind, std::string_view memory,
                       std::string_view name) {
    call.output.result(concat(padded(device, 11), padded(kind, 12), padded(memory, 10), name));
  };
  row("Device", "Kind", "Memory", "Name");
  row("cpu", "processor", "", counted(usable_cores(), "core"));
  call.output.event(json_event("device").text("device", "cpu").text("kind", "processor"));

  const std::vector<vulkan::DeviceInfo> devices = vulkan::list_devices();
  for (const vulkan::DeviceInfo& device : devices) {
    const std::string id = concat("vulkan:", device.number);
    row(id, name_of(device.kind), size_text(device.memory_bytes),
        device.problem.empty() ? device.name : concat(device.name, "; unusable, because ", device.problem));
    JsonObject event = json_event("device").text("device", id).text("kind", name_of(device.kind));
    call.output.event(event.text("name", device.name)
                          .integer("bytes", device.memory_bytes)
                          .text("problem", device.problem));
  }
  call.output.status(
      devices.empty()
          ? "No driver for Vulkan 1.1 is installed, so no graphics card can be used."
          : "A RoFormer runs on a graphics card once `unbraid models check NAME` has tried it there.");
  return kExitSuccess;
}

}  // namespace unbraid::cli
