#include "model/placement/falling_back.h"

#include "model/vulkan/device_list.h"

namespace unbraid {

FallingBack::FallingBack(std::shared_ptr<const Network> on_device, Replace replace)
    : info_(on_device->info()), replace_(std::move(replace)), current_(std::move(on_device)) {}

void FallingBack::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  try {
    return current()->separate(mix, stems, workspace);
  } catch (const vulkan::DeviceError& error) {
    leave_device(error.what());
  }
  current()->separate(mix, stems, workspace);
}

std::shared_ptr<const Network> FallingBack::current() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

void FallingBack::leave_device(std::string_view cause) const {
  const std::lock_guard only_one(replacing_);
  if (device().empty()) return;  // another chunk failed first
  std::shared_ptr<const Network> other = replace_(cause);
  const std::lock_guard lock(mutex_);
  current_.swap(other);
}

}  // namespace unbraid
