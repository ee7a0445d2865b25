#include "model/weights/weights.h"

#include <Eigen/Core>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

template <class Values>
auto array_of(Values& values) {
  using Array = std::conditional_t<std::is_const_v<Values>, const Eigen::ArrayXf, Eigen::ArrayXf>;
  return Eigen::Map<Array>(values.data(), std::ssize(values));
}

}  // namespace

Weights::Weights(const NamedTensors& tensors, Precision precision)
    : tensors_(&tensors), precision_(precision), used_(std::make_shared<std::set<const StoredTensor*>>()) {}

Weights Weights::operator/(std::string_view name) const {
  Weights inner = *this;
  inner.prefix_ += concat(name, '.');
  return inner;
}

Weights Weights::operator/(Index number) const {
  return *this / concat(number);
}

Weights Weights::in_float() const {
  Weights same = *this;
  same.precision_ = Precision::exact;
  return same;
}

bool Weights::has(std::string_view name) const {
  return tensors_->contains(concat(prefix_, name));
}

const StoredTensor& Weights::find(std::string_view name) const {
  const auto found = tensors_->find(concat(prefix_, name));
  if (found == tensors_->end()) throw Error(concat("tensor ", prefix_, name, " is missing"));
  return found->second;
}

bool Weights::has_module(std::string_view name) const {
  return has_prefix(*tensors_, concat(prefix_, name, '.'));
}

const Shape& Weights::shape_of(std::string_view name) const {
  return find(name).shape;
}

Index Weights::rows_of(std::string_view name) const {
  const Shape& shape = shape_of(name);
  if (shape.empty() || value_count(shape) == 0) throw Error(concat("tensor ", prefix_, name, " is empty"));
  return shape.front();
}

std::vector<float> Weights::values(std::string_view name, const Shape& shape) const {
  const StoredTensor& tensor = find(name);
  if (tensor.shape != shape) {
    throw Error(concat("tensor ", prefix_, name, " has the shape ", describe(tensor.shape),
                       ", but the config needs ", describe(shape)));
  }
  std::vector<float> stored = tensor.read();
  if (!array_of(stored).allFinite()) throw Error(concat("tensor ", prefix_, name, " holds NaN or infinity"));
  used_->insert(&tensor);
  return stored;
}

void Weights::skip(std::string_view name) const {
  if (has(name)) used_->insert(&find(name));
  const std::string module = concat(prefix_, name, '.');
  for (auto next = tensors_->lower_bound(module); next != tensors_->end() && next->first.starts_with(module);
       ++next) {
    used_->insert(&next->second);
  }
}

Filter Weights::read_filter(const Shape& shape, bool transposed, bool biased) const {
  const std::vector<float> stored = values("weight", shape);
  Filter filter{.outputs = shape[transposed ? 1 : 0],
                .size = {shape.size() > 3 ? shape[2] : 1, shape.size() > 2 ? shape.back() : 1},
                .inputs = shape[transposed ? 0 : 1]};
  const Index taps = filter.size.y * filter.size.x;
  filter.weights.reserve(stored.size());
  for (Index output = 0; output < filter.outputs; ++output) {
    for (Index tap = 0; tap < taps; ++tap) {
      for (Index input = 0; input < filter.inputs; ++input) {
        const Index pair = transposed ? input * filter.outputs + output : output * filter.inputs + input;
        filter.weights.push_back(stored[pair * taps + tap]);
      }
    }
  }
  filter.bias = biased ? values("bias", {filter.outputs}) : std::vector<float>(filter.outputs);
  return filter;
}

Filter Weights::filter(const Shape& shape, bool biased) const {
  return read_filter(shape, false, biased);
}

Filter Weights::transposed_filter(const Shape& shape, bool biased) const {
  return read_filter(shape, true, biased);
}

ChannelScale Weights::channel_scale(Index channels) const {
  return {values("weight", {channels}), values("bias", {channels})};
}

ChannelScale Weights::batch_norm(Index channels) const {
  constexpr float kEpsilon = 1e-5F;
  ChannelScale folded = channel_scale(channels);
  const std::vector<float> variance = values("running_var", {channels});
  const std::vector<float> mean = values("running_mean", {channels});
  array_of(folded.scale) /= (array_of(variance).max(0.0F) + kEpsilon).sqrt();
  array_of(folded.shift) -= array_of(mean) * array_of(folded.scale);
  return folded;
}

Lstm Weights::lstm(Index inputs, Index units, bool reverse) const {
  const auto tensor = [&](std::string_view name, const Shape& shape) {
    return values(concat(name, reverse ? "_l0_reverse" : "_l0"), shape);
  };
  const Index gates = 4 * units;
  std::vector<float> bias = tensor("bias_ih", {gates});
  const std::vector<float> hidden_bias = tensor("bias_hh", {gates});
  array_of(bias) += array_of(hidden_bias);
  const std::vector<float> from_input = tensor("weight_ih", {gates, inputs});
  const std::vector<float> from_hidden = tensor("weight_hh", {gates, units});
  return {{{from_input.data(), gates, inputs, inputs}, {from_hidden.data(), gates, units, units}, bias},
          precision_for(inputs + units, gates)};
}

/// Rounding an input costs about as much as multiplying it by 20 outputs, and scaling a sum as 10 inputs.
Precision Weights::precision_for(Index depth, Index outputs) const {
  return depth >= 64 && outputs >= 64 ? precision_ : Precision::exact;
}

Convolution Weights::convolution(const Filter& filter, const ConvolutionShape& shape) const {
  return Convolution(filter, shape, precision_for(filter.depth(), filter.outputs / shape.groups));
}

WinogradConvolution Weights::winograd(const Filter& filter) const {
  return WinogradConvolution(filter, precision_for(filter.inputs, filter.outputs));
}

TransposedConvolution Weights::transposed_convolution(const Filter& filter, Extent stride) const {
  return {filter, stride, precision_for(filter.depth() / (stride.y * stride.x), filter.outputs)};
}

void Weights::check_all_used() const {
  for (const auto& [name, tensor] : *tensors_) {
    if (!used_->contains(&tensor))
      throw Error(concat("tensor ", printable(name), " has no place in the config"));
  }
}

Filter fold_scale(Filter filter, const ChannelScale& after) {
  array_of(filter.weights).reshaped(filter.depth(), filter.outputs).rowwise() *=
      array_of(after.scale).transpose();
  array_of(filter.bias) = array_of(filter.bias) * array_of(after.scale) + array_of(after.shift);
  return filter;
}

Filter fold_repeated_input(const Filter& filter) {
  Filter folded{filter.outputs, filter.size, filter.inputs / 2, std::vector<float>(filter.weights.size() / 2),
                filter.bias};
  const Index taps = std::ssize(folded.weights) / folded.inputs;
  const Eigen::Map<const Eigen::ArrayXXf> both(filter.weights.data(), filter.inputs, taps);
  Eigen::Map<Eigen::ArrayXXf>(folded.weights.data(), folded.inputs, taps) =
      both.topRows(folded.inputs) + both.bottomRows(folded.inputs);
  return folded;
}

}  // namespace unbraid
