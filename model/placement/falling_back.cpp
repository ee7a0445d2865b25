#include "model/placement/falling_back.h"

#include <utility>

#include "model/vulkan/device_list.h"

namespace unbraid {

FallingBack::FallingBack(Shared on_device, std::function<Shared()> build_on_processor,
                         std::function<void(std::string_view)> on_failure)
    : info_(on_device->info()),
      build_on_processor_(std::move(build_on_processor)),
      on_failure_(std::move(on_failure)),
      on_device_(std::move(on_device)) {}

std::string FallingBack::device() const {
  const Shared network = on_device();
  return network ? network->device() : "";
}

void FallingBack::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  try {
    if (const Shared network = on_device()) return network->separate(mix, stems, workspace);
  } catch (const vulkan::DeviceError& error) {
    leave_device(error.what());
  }
  on_processor().separate(mix, stems, workspace);
}

FallingBack::Shared FallingBack::on_device() const {
  const std::lock_guard lock(device_mutex_);
  return on_device_;
}

/// The device's memory is given up before the processor's is taken, since they may be the same.
void FallingBack::leave_device(std::string_view cause) const {
  std::unique_lock lock(device_mutex_);
  const Shared failed = std::exchange(on_device_, nullptr);
  lock.unlock();
  if (failed) on_failure_(cause);
}

const Network& FallingBack::on_processor() const {
  const std::lock_guard lock(processor_mutex_);
  if (!on_processor_) on_processor_ = build_on_processor_();
  return *on_processor_;
}

}  // namespace unbraid
