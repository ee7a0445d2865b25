#pragma once

#include <vector>

#include "model/kernels/activation.h"
#include "model/kernels/packed_matrix.h"

namespace unbraid {

/// A size or a step, down and across.
struct Extent {
  Index y = 0;
  Index x = 0;
};

/// The weights of a convolution, before packing.
struct Filter {
  Index outputs = 0;
  Extent size;
  Index inputs = 0;            // that one output sees: the input's channels over the groups
  std::vector<float> weights;  // [outputs, size.y, size.x, inputs]
  std::vector<float> bias;     // [outputs], or empty

  Index depth() const { return size.y * size.x * inputs; }
};

struct ConvolutionShape {
  Extent stride{1, 1};
  Extent dilation{1, 1};
  Index groups = 1;
};

/// What happens to a convolution's sums on their way out: out = activation(sums) + residual.
struct Epilogue {
  Activation activation = Activation::none;
  ConstTensorView residual;  // none if it has no data; it may be the output itself

  Index output_channels(Index sums) const { return activation == Activation::glu ? sums / 2 : sums; }

  /// Writes a run of pixels along one row of `out`, from `first` on.
  void finish(ConstMatrixView sums, Extent first, TensorView out) const;
};

/// A 2-D convolution of any size, stride, dilation and grouping. A linear layer is one of size 1.
class Convolution {
 public:
  /// A depthwise convolution is float at any precision.
  explicit Convolution(const Filter& filter, const ConvolutionShape& shape = {},
                       Precision precision = Precision::exact);

  Extent size() const { return size_; }
  Extent stride() const { return shape_.stride; }
  /// Before any GLU.
  Index outputs() const { return outputs_; }

  /// Fills `out`, whose size says how far to go. The first window starts `pad` before the first pixel of
  /// `in`, and all that lies outside `in` is zero. `out` must not overlap `in`.
  void run(ConstTensorView in, Extent pad, TensorView out, const Epilogue& epilogue,
           Workspace& workspace) const;

  /// With a stride of 1: a new tensor of the size of `in`.
  Tensor same(ConstTensorView in, const Epilogue& epilogue, Workspace& workspace) const;

 private:
  struct Block;

  void run_rows(ConstTensorView in, Extent pad, TensorView out, const Epilogue& epilogue,
                Workspace& workspace) const;
  void for_each_tap(const Block& block,
                    FunctionRef<void(Index tap, Index pixel, ConstMatrixView pixels)> visit) const;
  ConstMatrixView windows(const Block& block, MatrixView scratch) const;
  void sum_depthwise(const Block& block, MatrixView sums) const;

  Extent size_;
  ConvolutionShape shape_;
  Index outputs_;
  Index depth_;
  std::vector<PackedMatrix> groups_;
  std::vector<float> depthwise_;  // instead of groups_: [taps + 1, channels], with the bias last
};

}  // namespace unbraid
