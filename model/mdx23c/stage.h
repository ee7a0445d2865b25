#pragma once

#include <variant>

#include "model/kernels/winograd.h"
#include "model/mdx23c/config.h"
#include "model/weights/weights.h"

// Tensors are [time, frequency, channels].

namespace unbraid::mdx23c {

/// An InstanceNorm and then a GELU, which come before every layer. `out` may be `in`.
void prepare(ConstTensorView in, const ChannelScale& norm, TensorView out, Workspace& workspace);

/// Two 3x3 convolutions with layers across frequency between them, beside a shortcut.
class Block {
 public:
  Block(const Weights& weights, const Config& config, Index level, Index inputs);

  /// `out` must not overlap `in`.
  void apply(ConstTensorView in, TensorView out, Workspace& workspace) const;

 private:
  using Square = std::variant<WinogradConvolution, Convolution>;

  static Square square_for(const Weights& weights, const Config& config, Index level, Index inputs);
  static Tensor convolve(const Square& square, ConstTensorView in, Workspace& workspace);
  void add_across_frequency(TensorView x, Workspace& workspace) const;

  Index inner_;  // the frequencies between narrow_ and widen_
  ChannelScale first_norm_;
  Square first_;
  ChannelScale narrow_norm_;
  std::vector<float> narrow_;  // [inner, frequencies]
  ChannelScale widen_norm_;
  std::vector<float> widen_;  // [frequencies, inner]
  ChannelScale second_norm_;
  Square second_;
  Convolution shortcut_;
};

/// The blocks of one scale, on the way down or up.
class Stage {
 public:
  Stage(const Weights& weights, const Config& config, Index level, Index inputs);

  /// Gives `in` back as soon as it can. The result is the last channels of a tensor that has `room` more
  /// before them.
  Tensor apply(Tensor in, Index room, Workspace& workspace) const;

 private:
  Index channels_;
  std::vector<Block> blocks_;
};

}  // namespace unbraid::mdx23c
