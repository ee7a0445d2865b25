#include "model/vulkan/accelerator.h"

namespace unbraid::vulkan {

Scratch::Scratch(Device& device)
    : transfer(device, Home::host),
      bands(device, Home::device),
      tokens(device, Home::device),
      earlier_tokens(device, Home::device),
      hidden{{{device, Home::device}, {device, Home::device}}} {}

std::shared_ptr<Accelerator> Accelerator::open(const DeviceInfo& info) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<Accelerator>> opened;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Accelerator> accelerator = opened[info.number].lock();
  if (!accelerator) accelerator = std::make_shared<Accelerator>(info);
  opened[info.number] = accelerator;
  return accelerator;
}

Accelerator::Accelerator(const DeviceInfo& info)
    : info_(info), device_(info), commands_(device_), scratch_(device_) {}

void Accelerator::take_turn(const Workers& workers, FunctionRef<void(Commands&, Scratch&)> work) {
  std::unique_lock lock(mutex_);
  const auto place = waiting_.insert(workers.priority);
  changed_.wait(lock, workers.stop, [&] { return !is_busy_ && *waiting_.begin() == workers.priority; });
  waiting_.erase(place);
  changed_.notify_all();
  throw_if_stopped(workers.stop);
  is_busy_ = true;
  lock.unlock();

  const auto end_turn = [this] {
    const std::lock_guard ending(mutex_);
    is_busy_ = false;
    changed_.notify_all();
  };
  try {
    work(commands_, scratch_);
  } catch (...) {
    end_turn();
    throw;
  }
  end_turn();
}

}  // namespace unbraid::vulkan
