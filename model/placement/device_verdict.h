#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernels/precision.h"
#include "model/vulkan/device_list.h"

namespace unbraid {

constexpr int kDeviceVerdictFormatVersion = 1;

// How close a device's stems must be to the processor's in `exact`, in dB.
constexpr double kLeastExactOnDevice = 70;
constexpr double kLeastFastOnDevice = 40;

/// One chunk of the check's clip, in one precision.
struct DeviceRun {
  double agreement = 0;  // in dB
  double seconds = 0;
  double processor_seconds = 0;
};

/// How one network did on one device.
struct DeviceVerdict {
  std::string device;  // its name
  std::uint32_t driver_version = 0;
  int kernel_revision = vulkan::kKernelRevision;
  DeviceRun exact;
  DeviceRun fast;
  std::string failure;  // why a run did not finish; its agreement is then 0

  /// Whether the driver and the kernels are still those that were checked.
  bool holds_for(const vulkan::DeviceInfo& now) const;
  /// `exact` or `fast`. It is `exact` if that was asked for, or if `fast` fell short.
  Precision precision_for(Precision asked) const;
  bool is_right(Precision asked) const;
  bool is_faster(Precision asked) const;
};

/// Where the verdicts on the network with this hash are kept.
std::filesystem::path verdict_file(std::string_view hash);

/// Empty if the file is missing, damaged or of a newer format, since a check can be run again.
std::vector<DeviceVerdict> read_verdicts(const std::filesystem::path& file);

/// Replaces any that the file has on a device of that name.
void keep_verdict(const DeviceVerdict& verdict, const std::filesystem::path& file);

}  // namespace unbraid
