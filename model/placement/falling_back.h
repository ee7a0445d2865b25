#pragma once

#include <functional>
#include <mutex>

#include "model/separation/network.h"

namespace unbraid {

/// A network on a device, until that first fails. The chunk that it failed on, and all later ones, go to the
/// same network on the processor.
class FallingBack final : public Network {
 public:
  /// Is given the cause, on the thread that met it.
  using Replace = std::function<std::shared_ptr<const Network>(std::string_view cause)>;

  FallingBack(std::shared_ptr<const Network> on_device, Replace replace);

  const NetworkInfo& info() const override { return info_; }
  std::string device() const override { return current()->device(); }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

 private:
  std::shared_ptr<const Network> current() const;
  void leave_device(std::string_view cause) const;

  NetworkInfo info_;
  Replace replace_;
  mutable std::mutex replacing_;  // held for as long as a load takes
  mutable std::mutex mutex_;      // guards `current_`
  mutable std::shared_ptr<const Network> current_;
};

}  // namespace unbraid
