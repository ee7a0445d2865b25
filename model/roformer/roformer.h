#pragma once

#include "model/layers/rotary_transformer.h"
#include "model/roformer/spectrum.h"
#include "model/separation/network.h"

namespace unbraid::roformer {

NetworkInfo describe(const Config& config);

/// `wanted` has numbers among the config's stems. Throws unless there is an estimator for each stem.
void skip_unwanted_estimators(const Config& config, const Weights& estimators, std::span<const Index> wanted);

/// BS-RoFormer (Lu et al., arXiv 2309.02612) and Mel-Band RoFormer (Wang et al., arXiv 2310.01809). Each band
/// of each column of the spectrum is a token. Transformers run along time and across the bands in turn, and
/// each stem's own estimator turns the tokens into a mask.
class Roformer final : public Network {
 public:
  /// `config` is valid. Throws if the tensors do not match it. It reads only the estimators of the stems that
  /// `options` asks for.
  Roformer(Kind kind, const Config& config, const NamedTensors& tensors, const NetworkOptions& options);

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override;

 private:
  struct Layer {
    RotaryTransformer along_time;
    RotaryTransformer across_bands;
  };

  Roformer(Kind kind, const Config& config, const Weights& weights, const NetworkOptions& options);

  void read_layers(Kind kind, const Weights& weights);
  void read_estimators(const Config& config, const Weights& weights, const NetworkOptions& options);
  Index floats_per_column() const;

  /// In place, on [columns, bands, channels].
  void transform(TensorView tokens, Workspace& workspace) const;

  NetworkInfo info_;
  int channels_;  // of audio that it hears at once
  bool skip_connection_;
  Spectrum spectrum_;
  BandSplit split_;
  std::vector<Layer> layers_;
  std::vector<BandMasks> estimators_;  // for each stem of `info_`
};

}  // namespace unbraid::roformer
