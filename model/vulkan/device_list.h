#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/index.h"

namespace unbraid::vulkan {

/// Rises when a change to the kernels gives other stems, or calls for a new check on each device.
constexpr int kKernelRevision = 1;

/// A device has failed, or cannot take some work that the processor could. The message is a clause about the
/// device, such as "it ran out of memory".
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The likeliest to be quick comes first.
enum class DeviceKind { discrete, integrated, other, software };

std::string_view name_of(DeviceKind kind);

struct DeviceInfo {
  int number = 0;  // its place in the list
  std::string name;
  DeviceKind kind = DeviceKind::other;
  Index memory_bytes = 0;
  std::uint32_t driver_version = 0;  // each maker has a code of its own
  std::string problem;               // why the kernels cannot run on it; usually empty
};

/// Loads Vulkan, the first time. Empty if the system has no driver. Any thread may call it.
std::vector<DeviceInfo> list_devices();

}  // namespace unbraid::vulkan
