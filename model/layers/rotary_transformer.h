#pragma once

#include "model/kernels/linear.h"
#include "model/weights/weights.h"

namespace unbraid {

/// Blocks of gated self-attention and a feed-forward layer, each behind an RMSNorm. Positions enter by
/// turning the queries and the keys (Su et al., arXiv 2104.09864). Its sizes come from its tensors.
class RotaryTransformer {
 public:
  /// `turns` is the angle for each position, for each pair of a head's channels. If there are `output_gains`,
  /// it ends with an RMSNorm that has them.
  RotaryTransformer(const Weights& weights, Index channels, std::vector<float> turns,
                    std::vector<float> output_gains);

  /// In place, on [sequences, length, channels]. A task takes whole sequences through every block, so threads
  /// meet only at the end.
  void apply(TensorView x, Workspace& workspace) const;

  /// The floats that a task needs for each token.
  Index floats_per_token() const;

 private:
  struct Block {
    Block(const Weights& weights, Index channels, Index head_width);

    /// `rotation` is [2, tokens, head width / 2]: cosines, then sines.
    void apply(MatrixView tokens, Index length, ConstTensorView rotation, Workspace& workspace) const;
    void project(ConstMatrixView tokens, ConstTensorView rotation, MatrixView projected,
                 Workspace& workspace) const;
    void add_results(MatrixView projected, MatrixView tokens, Workspace& workspace) const;

    Index heads;
    Index width;  // of a head
    Precision precision;
    Linear to_heads;  // queries, keys, values, a gate for each head, and zeros to the end of a panel
    Linear from_heads;
    Linear widen;
    Linear narrow;
  };

  Tensor rotation_for(Index sequences, Index length, Workspace& workspace) const;

  std::vector<Block> blocks_;
  std::vector<float> turns_;
  std::vector<float> output_gains_;
};

}  // namespace unbraid
