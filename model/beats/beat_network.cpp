#include "model/beats/beat_network.h"

#include <algorithm>
#include <array>

#include "dsp/base/error.h"
#include "dsp/signal/resampled_source.h"
#include "model/kernels/rows.h"
#include "model/layers/rms_norm.h"

namespace unbraid {
namespace {

constexpr Index kStemStride = 4;  // bands
constexpr Index kStages = 3;
constexpr Index kLastBands = (beats::kMelBands / kStemStride) >> kStages;

/// The makers' names, with each lone block named as the first layer of a RotaryTransformer.
NamedTensors with_layer_names(const NamedTensors& tensors) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kRenamings{{
      {"partial.attnF.", "bands.layers.0.0."},
      {"partial.ffF.", "bands.layers.0.1."},
      {"partial.attnT.", "time.layers.0.0."},
      {"partial.ffT.", "time.layers.0.1."},
  }};
  BeatNetwork::check_family(tensors);
  NamedTensors renamed;
  for (const auto& [original, tensor] : tensors) {
    std::string name = original;
    for (const auto& [from, to] : kRenamings) {
      if (const std::size_t place = name.find(from); place != std::string::npos)
        name.replace(place, from.size(), to);
    }
    renamed.emplace(std::move(name), tensor);
  }
  return renamed;
}

RotaryTransformer transformer_of(const Weights& weights, Index channels,
                                 std::vector<float> output_gains = {}) {
  constexpr std::string_view kTurns = "layers.0.0.rotary_embed.freqs";
  return {weights, channels, weights.values(kTurns, {weights.rows_of(kTurns)}), std::move(output_gains)};
}

/// A convolution over `bands` bands that do not overlap and three columns, with its BatchNorm.
Convolution shrinking(const Weights& weights, std::string_view norm, Index inputs, Index bands) {
  const Index outputs = weights.rows_of("conv2d.weight");
  const Filter filter = (weights / "conv2d").filter({outputs, inputs, bands, 3}, false);
  return Convolution(fold_scale(filter, (weights / norm).batch_norm(outputs)), {.stride = {bands, 1}});
}

/// The makers flatten a column channel by channel for a linear layer. That is a convolution as tall as the
/// column.
Convolution flattening(const Weights& weights, Index channels) {
  const Index outputs = weights.rows_of("weight");
  const Filter stored = weights.filter({outputs, channels * kLastBands});
  Filter filter = stored;
  filter.size = {kLastBands, 1};
  filter.inputs = channels;
  for (Index output = 0; output < outputs; ++output) {
    const Index first = output * filter.depth();
    transpose_rows({&stored.weights[first], channels, kLastBands, kLastBands},
                   {&filter.weights[first], kLastBands, channels, channels});
  }
  return Convolution(filter);
}

Tensor convolve(const Convolution& layer, ConstTensorView in, Activation activation, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height / layer.size().y, in.width, layer.outputs());
  layer.run(in, {0, layer.size().x / 2}, out, {.activation = activation}, workspace);
  return out;
}

}  // namespace

void BeatNetwork::check_family(const NamedTensors& tensors) {
  if (!has_prefix(tensors, "task_heads.beat_downbeat_lin.")) throw Error("is not a Beat This! model");
}

BeatNetwork::BeatNetwork(const ModelFile& file) : BeatNetwork(with_layer_names(file.tensors), file.hash()) {}

BeatNetwork::BeatNetwork(const NamedTensors& tensors, std::string hash)
    : BeatNetwork(Weights(tensors, Precision::exact), std::move(hash)) {}

BeatNetwork::BeatNetwork(const Weights& weights, std::string hash)
    : hash_(std::move(hash)),
      band_norm_((weights / "frontend.stem.bn1d").batch_norm(beats::kMelBands)),
      stem_(shrinking(weights / "frontend.stem", "bn2d", 1, kStemStride)),
      stages_(stages_of(weights / "frontend.blocks", stem_.outputs())),
      to_tokens_(flattening(weights / "frontend.linear", stages_.back().halve.outputs())),
      transformer_(transformer_of(weights / "transformer_blocks", to_tokens_.outputs(),
                                  rms_gains(weights / "transformer_blocks.norm", to_tokens_.outputs()))),
      head_((weights / "task_heads.beat_downbeat_lin").filter({2, to_tokens_.outputs()})) {
  weights.check_all_used();
}

std::vector<BeatNetwork::Stage> BeatNetwork::stages_of(const Weights& weights, Index channels) {
  std::vector<Stage> stages;
  for (Index number = 0; number < kStages; ++number) {
    const Weights stage = weights / number;
    stages.push_back({transformer_of(stage / "bands", channels), transformer_of(stage / "time", channels),
                      shrinking(stage, "norm", channels, 2)});
    channels = stages.back().halve.outputs();
  }
  return stages;
}

Tensor BeatNetwork::run(ConstMatrixView spectrogram, Workspace& workspace) const {
  const Index columns = spectrogram.rows;
  const Tensor normalised = workspace.matrix(columns, beats::kMelBands);
  transform_rows(spectrogram, {band_norm_.scale.data(), band_norm_.shift.data()}, normalised.pixels());
  const Tensor image = workspace.tensor(beats::kMelBands, columns, 1);
  transpose_rows(normalised.pixels(), {image.data, beats::kMelBands, columns, columns});

  Tensor x = convolve(stem_, image, Activation::gelu, workspace);  // [bands, columns, channels]
  for (const Stage& stage : stages_) {
    stage.over_bands.apply(x.transposed(), workspace);
    stage.over_time.apply(x, workspace);
    x = convolve(stage.halve, x, Activation::gelu, workspace);
  }
  x = convolve(to_tokens_, x, Activation::none, workspace);
  transformer_.apply(x, workspace);
  return convolve(head_, x, Activation::none, workspace);
}

// As the makers do it: chunks of 30 s, whose borders are not trusted. The last is moved back to end with the
// song.
BeatOdds BeatNetwork::listen(AudioSource& song, const Workers& workers,
                             const std::function<void(double)>& on_progress) const {
  constexpr Index kBorder = 6;
  constexpr Index kTrusted = 1500 - 2 * kBorder;
  ResampledSource resampled(song, beats::kRate, workers);
  AudioSource& heard = song.shape().rate == beats::kRate ? song : resampled;
  const Index columns = beats::FrontEnd::columns_of(heard);
  const Index length = std::min(columns, kTrusted);

  Workspace workspace(workers);
  BeatOdds odds;
  while (std::ssize(odds.beat) < columns) {
    const Index done = std::ssize(odds.beat);
    const Index first = std::min(done, columns - length);
    const Tensor spectrogram = workspace.matrix(length + 2 * kBorder, beats::kMelBands);
    front_end_.read(heard, first - kBorder, spectrogram.pixels(), workspace);
    const Tensor heads = run(spectrogram.pixels(), workspace);
    for (Index column = done - first; column < length; ++column) {
      const float* const pair = heads.at(0, kBorder + column);
      odds.beat.push_back(pair[0] + pair[1]);
      odds.downbeat.push_back(pair[1]);
    }
    if (on_progress) on_progress(static_cast<double>(first + length) / static_cast<double>(columns));
  }
  return odds;
}

}  // namespace unbraid
