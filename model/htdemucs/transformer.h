#pragma once

#include <optional>

#include "model/htdemucs/signals.h"
#include "model/kernels/linear.h"
#include "model/weights/weights.h"

namespace unbraid::htdemucs {

/// One branch's half of the transformer. Its tokens are the pixels of the encoder's last level.
class TransformerBranch {
 public:
  /// `network` is the whole state dict.
  TransformerBranch(const Weights& network, const Config& config, Branch branch);

  /// Makes tokens of the encoder's output.
  Tensor enter(const Tensor& encoded, Workspace& workspace) const;

  /// [1, tokens, 3 * width]: this branch's queries, and the keys and values that it offers to whichever
  /// branch attends to it in this layer.
  Tensor project(Index layer, const Tensor& tokens, Workspace& workspace) const;

  /// The rest of a layer, given the result of its attention.
  void update(Index layer, ConstMatrixView attended, const Tensor& tokens, Workspace& workspace) const;

  /// Adds the tokens to the encoder's output, which is then the decoder's input.
  void leave(const Tensor& tokens, const Tensor& encoded, Workspace& workspace) const;

 private:
  /// The LayerNorms' learnt parts and the layer scales are folded into the matrices.
  struct Layer {
    Linear project;
    Linear merge_heads;
    Linear expand;
    Linear contract;
    ChannelScale norm;
  };

  static Layer read_layer(const Weights& own, const Weights& other, Index width, bool crosses);

  Index width_;
  std::optional<Linear> widen_;
  std::optional<Linear> narrow_;
  ChannelScale first_norm_;
  std::vector<float> positions_;
  std::vector<Layer> layers_;
};

/// Layers in which each branch attends to itself, by turns with layers in which each attends to the other.
class Transformer {
 public:
  Transformer(const Weights& network, const Config& config);

  /// Adds its results to the outputs of the two encoders.
  void apply(const Tensor& spectrum, const Tensor& waveform, Workspace& workspace) const;

 private:
  Config config_;
  Precision precision_;
  TransformerBranch spectrum_;
  TransformerBranch waveform_;
};

}  // namespace unbraid::htdemucs
