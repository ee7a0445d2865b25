#pragma once

#include "dsp/signal/stft.h"
#include "model/htdemucs/decoder.h"
#include "model/htdemucs/transformer.h"
#include "model/separation/network.h"

namespace unbraid::htdemucs {

NetworkInfo describe(const Config& config);

/// Hybrid Transformer Demucs (Rouard et al., 2023): a U-Net over the spectrum and another over the waveform,
/// which meet in a transformer. Their outputs are added. A chunk that is shorter than the one it was trained
/// on is filled out with zeros.
class Htdemucs final : public Network {
 public:
  /// Checks every tensor against the config.
  Htdemucs(const Config& config, const NamedTensors& tensors, const NetworkOptions& options);

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

 private:
  /// One branch's levels, the outermost first.
  struct UNet {
    /// Every level's output.
    std::vector<Tensor> encode(Tensor in, Workspace& workspace) const;
    /// [size.y, size.x, the planes of every stem].
    Tensor decode(std::vector<Tensor> levels, Extent size, Workspace& workspace) const;

    std::vector<EncoderLevel> encoder;
    std::vector<DecoderLevel> decoder;
  };

  /// A branch hears `(value - mean) / (deviation + 1e-5)`.
  struct Level {
    float mean;
    float deviation;
  };

  Htdemucs(const Config& config, const Weights& weights, const NetworkOptions& options);

  static Level standardise(const Tensor& branch, Workspace& workspace);
  static void write_waveforms(const Tensor& waveforms, Level level, AudioView stems, Workspace& workspace);
  static Tensor waveform_of(ConstAudioView mix, Workspace& workspace);
  Tensor spectrum_of(ConstAudioView mix, Workspace& workspace) const;
  void add_spectra(const Tensor& spectra, Level level, AudioView stems, Workspace& workspace) const;

  NetworkInfo info_;
  Stft stft_;
  UNet spectrum_;
  UNet waveform_;
  Transformer transformer_;
};

}  // namespace unbraid::htdemucs
