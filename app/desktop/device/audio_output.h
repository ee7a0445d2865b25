#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace unbraid {

/// A stereo output of the system's sound cards or sound server, which plays while this object lives.
class AudioOutput {
 public:
  /// Called on the device's thread, to fill a block.
  using Callback = std::function<void(std::span<float> left, std::span<float> right)>;

  /// The default comes first.
  static std::vector<std::string> device_names();

  /// Opens the named device, or the default if there is none of that name, at `wanted_rate` if it can.
  /// Throws an Error that says why not.
  AudioOutput(const std::string& name, int wanted_rate, Callback callback);
  ~AudioOutput();

  int rate() const;
  /// False once the device has failed, as when it is unplugged.
  bool is_running() const;

 private:
  class Device;
  std::unique_ptr<Device> device_;
};

}  // namespace unbraid
