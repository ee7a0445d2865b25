#include "model/kernels/workspace.h"

#include <utility>

namespace unbraid {

Workspace::Workspace(Workers workers) : workers_(std::move(workers)) {
  if (workers_.pool == nullptr) return;
  for (int slot = 0; slot < workers_.threads(); ++slot) {
    locals_.push_back(std::make_unique<Workspace>(Workers{.stop = workers_.stop}));
  }
}

Tensor Workspace::tensor(Index height, Index width, Index channels) {
  return {arena_.borrow(height * width * channels), height, width, channels};
}

RealFft& Workspace::fft(Index size) {
  for (RealFft& fft : ffts_) {
    if (std::ssize(fft.samples()) == size) return fft;
  }
  return ffts_.emplace_back(size);
}

void Workspace::for_each(Index count, FunctionRef<void(Index, Workspace&)> task) {
  workers_.for_each(count, [&](Index index, int slot) { task(index, local(slot)); });
}

void Workspace::end_stage(std::string_view stage) {
  for (const auto& local : locals_) operations_ += std::exchange(local->operations_, 0);
  const Index operations = std::exchange(operations_, 0);
  if (on_stage) on_stage(stage, static_cast<double>(operations));
}

}  // namespace unbraid
