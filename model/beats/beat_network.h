#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/beats/front_end.h"
#include "model/layers/rotary_transformer.h"
#include "model/weights/model_file.h"

namespace unbraid {

/// The logarithm of the odds of a beat, and of a downbeat, in each column of beats::FrontEnd.
struct BeatOdds {
  std::vector<float> beat;
  std::vector<float> downbeat;
};

/// Beat This! (Foscarin, Schlüter and Widmer, 2024). Its sizes are read from its tensors. It is immutable,
/// and always float.
class BeatNetwork {
 public:
  /// The tensors are named as in the makers' checkpoints. Throws if one is missing, wrong or left over.
  explicit BeatNetwork(const ModelFile& file);

  /// Throws if the tensors are another network's. It reads none of them.
  static void check_family(const NamedTensors& tensors);

  const std::string& hash() const { return hash_; }

  /// `song` is mono, at any rate.
  BeatOdds listen(AudioSource& song, const Workers& workers = {},
                  const std::function<void(double)>& on_progress = {}) const;

 private:
  /// Attention over the bands and over time, and then a convolution that halves the bands.
  struct Stage {
    RotaryTransformer over_bands;
    RotaryTransformer over_time;
    Convolution halve;
  };

  BeatNetwork(const NamedTensors& tensors, std::string hash);
  BeatNetwork(const Weights& weights, std::string hash);
  static std::vector<Stage> stages_of(const Weights& weights, Index channels);

  /// [columns, kMelBands] to [1, columns, 2]: the odds of a beat that is no downbeat, and of one that is.
  Tensor run(ConstMatrixView spectrogram, Workspace& workspace) const;

  std::string hash_;
  beats::FrontEnd front_end_;
  ChannelScale band_norm_;
  Convolution stem_;
  std::vector<Stage> stages_;
  Convolution to_tokens_;
  RotaryTransformer transformer_;
  Convolution head_;
};

}  // namespace unbraid
