#pragma once

#include "dsp/signal/stft.h"
#include "model/kernels/linear.h"
#include "model/mdx23c/stage.h"
#include "model/separation/network.h"

namespace unbraid::mdx23c {

NetworkInfo describe(const Config& config);

/// TFC-TDF-UNet v3 (Kim et al., 2023): a U-Net over the complex spectrum, which gives the stems' spectra
/// themselves. A chunk is filled out with zeros until every scale can shorten it.
///
/// Its long chain of norms magnifies an early rounding error a hundredfold, so all but its last layers are
/// float at any precision.
class Mdx23c final : public Network {
 public:
  /// Checks every tensor against the config.
  Mdx23c(const Config& config, const NamedTensors& tensors, const NetworkOptions& options);

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

 private:
  /// What lies on both sides of the U at one scale.
  struct Scale {
    Scale(const Weights& down, const Weights& up, const Config& config, Index level);

    Stage encoder;
    ChannelScale shorten_norm;
    Convolution shorten;
    ChannelScale lengthen_norm;
    TransposedConvolution lengthen;
    Stage decoder;
  };

  Mdx23c(const Config& config, const Weights& weights, const NetworkOptions& options);

  /// [columns, frequencies, planes].
  Tensor analyse(ConstAudioView mix, Workspace& workspace) const;
  Tensor transform(ConstTensorView spectrum, Workspace& workspace) const;
  /// For one column: [frequencies, the planes of every stem].
  Tensor spectra_of(ConstMatrixView spectrum, ConstMatrixView gains, Workspace& workspace) const;
  void synthesise(ConstTensorView spectrum, ConstTensorView gains, AudioView stems,
                  Workspace& workspace) const;

  Config config_;
  NetworkInfo info_;
  Stft stft_;
  Linear first_;
  std::vector<Scale> scales_;
  Stage bottleneck_;
  Linear merge_;
  Linear last_;
};

}  // namespace unbraid::mdx23c
