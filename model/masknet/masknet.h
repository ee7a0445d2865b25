#pragma once

#include "model/masknet/spectrum.h"
#include "model/masknet/unet.h"
#include "model/separation/network.h"

namespace unbraid::masknet {

constexpr std::string_view kArchitecture = "masknet";

NetworkInfo describe();

/// The small network behind `builtin`, which training/ trains. It shares each bin of the mix's spectrum
/// between four stems, and runs live with the same weights.
class Masknet final : public Network {
 public:
  Masknet(const NamedTensors& tensors, Precision precision) : unet_(Weights(tensors, precision)) {}

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;
  std::unique_ptr<NetworkStream> open_stream() const override;

 private:
  NetworkInfo info_ = describe();
  Spectrum spectrum_;
  UNet unet_;
};

}  // namespace unbraid::masknet
