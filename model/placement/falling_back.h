#pragma once

#include <functional>
#include <mutex>

#include "model/separation/network.h"

namespace unbraid {

/// A network on a device, until that first fails. The chunk that it failed on, and all later ones, go to the
/// same network on the processor.
class FallingBack final : public Network {
 public:
  using Shared = std::shared_ptr<const Network>;

  /// `on_failure` is called once, with the cause, on the thread that met it.
  FallingBack(Shared on_device, std::function<Shared()> build_on_processor,
              std::function<void(std::string_view cause)> on_failure);

  const NetworkInfo& info() const override { return info_; }
  std::string device() const override;
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

 private:
  /// Null once it has failed.
  Shared on_device() const;
  void leave_device(std::string_view cause) const;
  const Network& on_processor() const;

  NetworkInfo info_;
  std::function<Shared()> build_on_processor_;
  std::function<void(std::string_view)> on_failure_;
  mutable std::mutex device_mutex_;
  mutable Shared on_device_;
  mutable std::mutex processor_mutex_;  // held for as long as a load takes
  mutable Shared on_processor_;
};

}  // namespace unbraid
