#pragma once

#include <optional>

#include "dsp/signal/stft.h"
#include "model/scnet/decoder.h"
#include "model/scnet/dual_path.h"
#include "model/scnet/encoder.h"
#include "model/scnet/mask_head.h"
#include "model/separation/network.h"

namespace unbraid::scnet {

NetworkInfo describe(const Config& config);

/// The Sparse Compression Network (Tong et al., ICASSP 2024), and its masked variant.
class Scnet final : public Network {
 public:
  /// `config` is valid. Throws if the tensors do not match it.
  Scnet(const Config& config, const NamedTensors& tensors, Precision precision);

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

  /// The network between the STFT and its inverse: [bins, frames, 4] to [bins, frames, stems * 4], with an
  /// even number of frames. The planes of a stem are left real, left imaginary, right real, right imaginary.
  Tensor transform(ConstTensorView spectrum, Workspace& workspace) const;

 private:
  Scnet(const Config& config, const Weights& weights);

  Tensor analyse(ConstAudioView mix, Workspace& workspace) const;
  void synthesise(ConstTensorView spectra, AudioView stems, Workspace& workspace) const;

  NetworkInfo info_;
  Stft stft_;
  std::vector<EncoderLevel> encoder_;
  std::vector<DualPathLayer> dual_paths_;
  std::vector<DecoderLevel> decoder_;  // by level, like the encoder
  std::optional<MaskHead> mask_;
};

}  // namespace unbraid::scnet
