#pragma once

#include <array>
#include <optional>

#include "model/kernels/winograd.h"
#include "model/style/front_end.h"
#include "model/weights/weights.h"

namespace unbraid::style {

/// Four halvings must leave the last convolution its 5 frames.
constexpr Index kMinFrames = 65;

/// The names of the two halves, which are also the first part of their tensors' names.
constexpr std::array<std::string_view, 2> kHalves{"style_encoder", "predictor_encoder"};

/// StyleTTS 2's reference encoder (Li et al., 2023): two like networks, for timbre and for prosody. Its
/// widths are read from the tensors. It is immutable, and always float.
class StyleEncoder {
 public:
  /// The tensors have plain weights: any spectral norm is already folded in.
  explicit StyleEncoder(const NamedTensors& tensors);

  /// A log-mel spectrogram, [kMelBands, frames, 1], to the values of both halves, one after the other.
  std::vector<float> encode(ConstTensorView mel, Workspace& workspace) const;

 private:
  /// A residual block that halves the height and the width.
  class Block {
   public:
    Block(const Weights& weights, Index inputs);
    Index outputs() const { return second_.outputs(); }
    Tensor apply(Tensor in, Workspace& workspace) const;

   private:
    WinogradConvolution first_;
    Convolution shrink_;
    WinogradConvolution second_;
    std::optional<Convolution> widen_;
  };

  struct Half {
    Convolution stem;
    std::vector<Block> blocks;
    Convolution last;
    Convolution project;
  };

  static Half read_half(const Weights& weights);
  /// [5, frames / 16, channels]: what the last convolution sees.
  static Tensor features(const Half& half, ConstTensorView mel, Workspace& workspace);

  std::vector<Half> halves_;
};

}  // namespace unbraid::style
