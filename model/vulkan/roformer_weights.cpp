#include "model/vulkan/roformer_weights.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "model/layers/rms_norm.h"

namespace unbraid::vulkan {
namespace {

Dense dense_of(const Weights& weights, Index outputs, Index inputs, bool biased = true) {
  return {.outputs = outputs,
          .inputs = inputs,
          .weights = weights.values("weight", {outputs, inputs}),
          .bias = biased ? weights.values("bias", {outputs}) : std::vector<float>(outputs)};
}

Dense behind_norm(const Weights& norm, Dense layer) {
  const std::vector<float> gains = rms_gains(norm, layer.inputs);
  for (Index output = 0; output < layer.outputs; ++output) {
    for (Index input = 0; input < layer.inputs; ++input)
      layer.weights[output * layer.inputs + input] *= gains[input];
  }
  return layer;
}

/// Puts zeros after each run of `length` values, to make it `padded` long.
std::vector<float> pad_runs(std::span<const float> values, Index length, Index padded) {
  const Index runs = std::ssize(values) / length;
  std::vector<float> spread(runs * padded);
  for (Index run = 0; run < runs; ++run) std::copy_n(&values[run * length], length, &spread[run * padded]);
  return spread;
}

/// Each head is filled out to whole quads, and the gates follow the last.
Dense projection_of(const Weights& attention, Index channels, Index heads, Index width) {
  const Index padded = round_up(width, kQuad);
  const Dense stored = dense_of(attention / "to_qkv", 3 * heads * width, channels, false);
  const Dense gates = dense_of(attention / "to_gates", heads, channels);
  Dense layer{.outputs = 3 * heads * padded + heads,
              .inputs = channels,
              .weights = pad_runs(stored.weights, width * channels, padded * channels),
              .bias = std::vector<float>(3 * heads * padded)};
  layer.weights.insert(layer.weights.end(), gates.weights.begin(), gates.weights.end());
  layer.bias.insert(layer.bias.end(), gates.bias.begin(), gates.bias.end());
  return behind_norm(attention / "norm", std::move(layer));
}

Dense merger_of(const Weights& attention, Index channels, Index heads, Index width) {
  const Index padded = round_up(width, kQuad);
  Dense layer = dense_of(attention / "to_out.0", channels, heads * width, false);
  layer.weights = pad_runs(layer.weights, width, padded);
  layer.inputs = heads * padded;
  return layer;
}

BlockWeights read_block(ResidentWeights& resident, const Weights& weights, Index channels, Index head_width) {
  const Index heads = weights.rows_of("0.to_gates.weight");
  const Weights net = weights / "1.net";
  const Index hidden = net.rows_of("1.weight");
  weights.skip("0.rotary_embed.freqs");  // every block of an axis lists the same ones
  return {.heads = heads,
          .head_width = head_width,
          .to_heads = resident.add(projection_of(weights / 0, channels, heads, head_width)),
          .from_heads = resident.add(merger_of(weights / 0, channels, heads, head_width)),
          .widen = resident.add(behind_norm(net / 0, dense_of(net / 1, hidden, channels))),
          .narrow = resident.add(dense_of(net / 4, channels, hidden))};
}

/// What all transformers along one axis share.
struct Axis {
  Index head_width = 0;
  Region turns;
};

Axis read_axis(ResidentWeights& resident, const Weights& first_transformer, Index longest) {
  const Weights rotary = first_transformer / "layers.0.0.rotary_embed";
  const std::vector<float> turns = rotary.values("freqs", {rotary.rows_of("freqs")});
  const Index width = 2 * std::ssize(turns);
  if (width > kWidestHead)
    throw DeviceError(concat("its kernels take heads of up to ", kWidestHead, " values, and not ", width));
  return {.head_width = width, .turns = resident.add_turns(turns, longest)};
}

TransformerWeights read_transformer(ResidentWeights& resident, const Weights& weights, Index channels,
                                    const Axis& axis, bool has_norm) {
  TransformerWeights transformer{.turns = axis.turns};
  const Weights blocks = weights / "layers";
  do {
    transformer.blocks.push_back(
        read_block(resident, blocks / std::ssize(transformer.blocks), channels, axis.head_width));
  } while (blocks.has_module(std::to_string(transformer.blocks.size())));
  if (has_norm) transformer.output_gains = resident.add(rms_gains(weights / "norm", channels));
  return transformer;
}

std::vector<LayerWeights> read_layers(ResidentWeights& resident, roformer::Kind kind, const Weights& weights,
                                      Index channels, Index bands) {
  const Axis time = read_axis(resident, weights / "layers.0.0", roformer::kMaxColumns);
  const Axis frequency = read_axis(resident, weights / "layers.0.1", bands);
  const bool has_norms = kind == roformer::Kind::mel_band;
  std::vector<LayerWeights> layers;
  do {
    const Weights layer = weights / "layers" / std::ssize(layers);
    layers.push_back({.along_time = read_transformer(resident, layer / 0, channels, time, has_norms),
                      .across_bands = read_transformer(resident, layer / 1, channels, frequency, has_norms)});
  } while (weights.has_module(concat("layers.", layers.size())));
  if (!has_norms)
    layers.back().across_bands.output_gains = resident.add(rms_gains(weights / "final_norm", channels));
  return layers;
}

/// In the file the layers are numbered 0, 2, 4 and so on, with the activations between.
Perceptron read_perceptron(ResidentWeights& resident, const Weights& weights, Index inputs, Index outputs) {
  Perceptron layers;
  Index number = 0;
  for (; weights.has(concat(number + 2, ".weight")); number += 2) {
    const Index width = (weights / number).rows_of("weight");
    layers.push_back(resident.add(dense_of(weights / number, width, inputs)));
    inputs = width;
  }
  layers.push_back(resident.add_gated(dense_of(weights / number, 2 * outputs, inputs)));
  return layers;
}

}  // namespace

RoformerWeights::RoformerWeights(ResidentWeights empty, roformer::Kind kind, const roformer::Config& config,
                                 const Weights& weights, std::vector<ColumnRun> band_values,
                                 std::span<const Index> wanted)
    : resident(std::move(empty)), bands(std::move(band_values)), skip_connection(config.skip_connection) {
  const Weights features = weights / "band_split.to_features";
  const Index channels = features.rows_of("0.1.weight");
  for (const ColumnRun& band : bands) {
    const Weights own = features / std::ssize(split);
    split.push_back(resident.add(behind_norm(own / 0, dense_of(own / 1, channels, band.count))));
  }
  layers = read_layers(resident, kind, weights, channels, std::ssize(bands));

  const Weights stored = weights / "mask_estimators";
  for (const Index stem : wanted) {
    const Weights by_band = stored / (config.first_estimator + stem) / "to_freqs";
    std::vector<Perceptron>& estimator = estimators.emplace_back();
    for (const ColumnRun& band : bands)
      estimator.push_back(
          read_perceptron(resident, by_band / std::ssize(estimator) / 0, channels, band.count));
  }
  roformer::skip_unwanted_estimators(config, stored, wanted);
  weights.check_all_used();
}

}  // namespace unbraid::vulkan
