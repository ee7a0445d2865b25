#pragma once

#include "model/placement/device_verdict.h"
#include "model/placement/placement.h"

namespace unbraid {

struct DeviceCheck {
  std::string model;
  vulkan::DeviceInfo device;
  DeviceVerdict verdict;

  /// Whether the model now runs there when no device is named.
  bool is_chosen() const;
};

/// One line, which starts with the model's name.
std::string describe(const DeviceCheck& check);

/// Those that a check of this network would run on: the one that is named, or else every graphics card.
std::vector<vulkan::DeviceInfo> devices_to_check(const ModelFile& file, const Placement& placement);

/// Runs one chunk of the check's clip on the processor and on each device, in both precisions, and keeps the
/// verdicts.
std::vector<DeviceCheck> check_on_devices(const std::string& name, const ModelFile& file,
                                          std::span<const vulkan::DeviceInfo> devices,
                                          const Workers& workers);

}  // namespace unbraid
