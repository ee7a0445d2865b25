#pragma once

#include <algorithm>

namespace unbraid::vulkan {

/// How many operations one submission may hold. Windows resets a device that takes two seconds over one, and
/// a stop is seen only between them. Devices differ a thousandfold, so the amount follows what is measured.
class Pace {
 public:
  static constexpr double kTargetSeconds = 0.1;
  static constexpr double kLeast = 1.25e8;
  /// Timings that flatter a device cannot raise it further. The slowest graphics take under a second for it.
  static constexpr double kMost = 3.2e10;

  double operations() const { return operations_; }

  void observe(double operations, double seconds) {
    if (seconds > kTargetSeconds) {
      operations_ = std::clamp(operations * kTargetSeconds / seconds, kLeast, operations_);
    } else if (seconds < kTargetSeconds / 2 && operations > operations_ / 2) {
      operations_ = std::min(2 * operations_, kMost);
    }
  }

 private:
  double operations_ = 4 * kLeast;
};

}  // namespace unbraid::vulkan
