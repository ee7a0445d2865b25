#pragma once

#include "model/masknet/features.h"
#include "model/masknet/unet.h"
#include "model/separation/network.h"

namespace unbraid::masknet {

/// The network run causally, a column at a time.
class Stream final : public NetworkStream {
 public:
  Stream(const Spectrum& spectrum, const UNet& unet) : spectrum_(spectrum), unet_(unet) {}

  Frame hop() const override { return kHop; }
  Frame delay() const override { return kLead + UNet::kLiveDelay * kHop; }
  void step(ConstAudioView mix, AudioView stems) override;

 private:
  const Spectrum& spectrum_;
  const UNet& unet_;
  Workspace workspace_;
  Timeline timeline_{Timeline::Mode::live, workspace_};
  FeatureTracker tracker_;
  AudioBuffer window_{kNetworkChannels, kWindow};            // the latest input
  AudioBuffer overlap_{kStems * kNetworkChannels, kWindow};  // output that later columns will add to
};

}  // namespace unbraid::masknet
