#pragma once

#include <memory>
#include <set>

#include "model/kernels/convolution.h"
#include "model/kernels/lstm.h"
#include "model/kernels/norm.h"
#include "model/kernels/transposed_convolution.h"
#include "model/kernels/winograd.h"
#include "model/weights/named_tensors.h"

namespace unbraid {

/// One module of a PyTorch state dict, from which layers are built. A tensor that is missing, of another
/// shape or not finite is an Error that names it. The tensors must outlive it.
///
/// A tensor that was left in its file is read when a layer asks for it, and only the layer keeps it.
class Weights {
 public:
  Weights(const NamedTensors& tensors, Precision precision);

  /// The module `name` inside this one.
  Weights operator/(std::string_view name) const;
  Weights operator/(Index number) const;

  bool has(std::string_view name) const;
  /// Whether any tensor lies inside the module `name`.
  bool has_module(std::string_view name) const;
  const Shape& shape_of(std::string_view name) const;
  /// The size of a tensor's first dimension.
  Index rows_of(std::string_view name) const;
  std::vector<float> values(std::string_view name, const Shape& shape) const;
  /// Marks the tensor or the whole module `name` as unused on purpose, without reading it.
  void skip(std::string_view name) const;

  /// From `weight`, and `bias` if `biased`. `shape` is PyTorch's: [outputs, inputs] for a linear layer, with
  /// the width after it for a 1-D convolution, and the height and the width for a 2-D one.
  Filter filter(const Shape& shape, bool biased = true) const;
  /// The same for a transposed convolution, whose shape starts [inputs, outputs].
  Filter transposed_filter(const Shape& shape, bool biased = true) const;

  /// The `weight` and `bias` of a GroupNorm or a LayerNorm.
  ChannelScale channel_scale(Index channels) const;
  /// A BatchNorm, with its running statistics folded in.
  ChannelScale batch_norm(Index channels) const;

  Lstm lstm(Index inputs, Index units, bool reverse = false) const;

  Precision precision() const { return precision_; }
  /// The same module, for layers that need more precision than the rest of the model.
  Weights in_float() const;
  /// The model's precision if a product of this size is large enough to gain by it, and otherwise `exact`.
  Precision precision_for(Index depth, Index outputs) const;

  /// These choose by precision_for().
  Convolution convolution(const Filter& filter, const ConvolutionShape& shape = {}) const;
  WinogradConvolution winograd(const Filter& filter) const;
  TransposedConvolution transposed_convolution(const Filter& filter, Extent stride) const;

  /// Throws if the model has a tensor that no layer took, which means that its config is another model's.
  void check_all_used() const;

 private:
  const StoredTensor& find(std::string_view name) const;
  Filter read_filter(const Shape& shape, bool transposed, bool biased) const;

  const NamedTensors* tensors_;
  Precision precision_;
  std::string prefix_;
  std::shared_ptr<std::set<const StoredTensor*>> used_;
};

/// A filter whose outputs go through `after`.
Filter fold_scale(Filter filter, const ChannelScale& after);

/// A filter for an input that would be given twice, side by side, to `filter`.
Filter fold_repeated_input(const Filter& filter);

}  // namespace unbraid
