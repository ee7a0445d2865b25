#pragma once

#include <condition_variable>
#include <set>

#include "dsp/base/thread_pool.h"
#include "model/vulkan/commands.h"

namespace unbraid::vulkan {

/// What one chunk works in. It depends on the size of a chunk, and on nothing else.
struct Scratch {
  explicit Scratch(Device& device);

  GrowingBuffer transfer;  // on the host
  GrowingBuffer bands;     // the spectrum, and later the masks
  GrowingBuffer tokens;
  GrowingBuffer earlier_tokens;
  std::array<GrowingBuffer, 2> hidden;
};

/// A device that any number of networks and jobs share. They take turns, so one Scratch serves them all.
class Accelerator {
 public:
  /// The one that the process already has open for that device, if any. Throws a DeviceError.
  static std::shared_ptr<Accelerator> open(const DeviceInfo& info);

  explicit Accelerator(const DeviceInfo& info);

  const DeviceInfo& info() const { return info_; }
  Device& device() { return device_; }

  /// Waits until the device is free and no more urgent job wants it, or for a stop.
  void take_turn(const Workers& workers, FunctionRef<void(Commands&, Scratch&)> work);

 private:
  DeviceInfo info_;
  Device device_;
  Commands commands_;
  Scratch scratch_;

  std::mutex mutex_;  // guards the two below
  bool is_busy_ = false;
  std::multiset<Priority> waiting_;
  std::condition_variable_any changed_;
};

}  // namespace unbraid::vulkan
