#include "model/mdx23c/mdx23c.h"

#include <algorithm>

#include "model/separation/wanted_stems.h"
#include "model/weights/filter_edits.h"

namespace unbraid::mdx23c {
namespace {

/// The finest scales of the way up, which are the last layers. Only they follow the precision.
constexpr Index kRoundedScales = 2;

Linear pointwise(const Weights& weights, Index outputs, Index inputs) {
  return linear_of(weights, weights.filter({outputs, inputs, 1, 1}, false));
}

Linear last_layer(const Weights& weights, const Config& config, std::span<const Index> stems) {
  const Filter all =
      weights.filter({std::ssize(config.stems) * config.planes(), config.channels, 1, 1}, false);
  return linear_of(weights, output_runs(all, stems, config.planes()));
}

/// The weight that goes between two levels has the deeper one's channels first, in either direction.
Shape scaling_shape(const Config& config, Index level) {
  return {config.channels_at(level + 1), config.channels_at(level), config.scale[0], config.scale[1]};
}

}  // namespace

NetworkInfo describe(const Config& config) {
  constexpr Index kMostBytes = Index{4} << 30;  // for a longer chunk than the usual one
  return {.rate = static_cast<int>(config.rate),
          .stems = config.stems,
          .chunk_frames = config.chunk_frames,
          .track_normalised = config.track_normalised,
          .needs_full_chunks = true,
          .usual_overlap = config.overlap,
          .remainder = config.remainder,
          .joining = Joining::msst,
          .longest_chunk = config.chunk_frames * std::max<Index>(kMostBytes / config.chunk_bytes(), 1),
          .chunk_bytes = config.chunk_bytes()};
}

Mdx23c::Scale::Scale(const Weights& down, const Weights& up, const Config& config, Index level)
    : encoder(down / "tfc_tdf", config, level, config.channels_at(level)),
      shorten_norm((down / "downscale.conv.0").channel_scale(config.channels_at(level))),
      shorten(down.convolution((down / "downscale.conv.2").filter(scaling_shape(config, level), false),
                               {.stride = {config.scale[0], config.scale[1]}})),
      lengthen_norm((up / "upscale.conv.0").channel_scale(config.channels_at(level + 1))),
      lengthen(up.transposed_convolution(
          (up / "upscale.conv.2").transposed_filter(scaling_shape(config, level), false),
          {config.scale[0], config.scale[1]})),
      decoder(up / "tfc_tdf", config, level, 2 * config.channels_at(level)) {}

Mdx23c::Mdx23c(const Config& config, const NamedTensors& tensors, const NetworkOptions& options)
    : Mdx23c(config, Weights(tensors, options.precision), options) {}

Mdx23c::Mdx23c(const Config& config, const Weights& weights, const NetworkOptions& options)
    : config_(config),
      info_(describe(config)),
      stft_(hann_window(config.fft_size), config.hop, config.fft_size / 2),
      first_(pointwise(weights.in_float() / "first_conv", config.channels, config.planes())),
      bottleneck_(weights.in_float() / "bottleneck_block", config, config.scales,
                  config.channels_at(config.scales)),
      merge_(pointwise(weights / "final_conv.0", config.channels, config.planes() + config.channels)),
      last_(last_layer(weights.in_float() / "final_conv.2", config, keep_wanted_stems(info_, options))) {
  for (Index level = 0; level < config.scales; ++level) {
    const Weights up = level < kRoundedScales ? weights : weights.in_float();
    scales_.emplace_back(weights.in_float() / "encoder_blocks" / level,
                         up / "decoder_blocks" / (config.scales - 1 - level), config, level);
  }
  weights.check_all_used();
}

Tensor Mdx23c::analyse(ConstAudioView mix, Workspace& workspace) const {
  const Index columns = config_.columns_for(mix.frames());
  const Frame length = (columns - 1) * config_.hop;
  const Tensor samples = workspace.matrix(kNetworkChannels, length);
  const AudioView whole(samples.data, kNetworkChannels, length, length);
  copy(mix, whole.frame_range(0, mix.frames()));
  silence(whole.frame_range(mix.frames(), length - mix.frames()));

  const Index subbands = config_.subbands;
  Tensor spectrum = workspace.tensor(columns, config_.frequencies_at(0), config_.planes());
  workspace.for_each(columns, [&](Index t, Workspace& local) {
    RealFft& fft = local.fft(stft_.size());
    for (int channel = 0; channel < kNetworkChannels; ++channel) {
      stft_.analyse(whole[channel], t, Edge::reflect, fft);
      for (Index subband = 0; subband < subbands; ++subband) {
        const Complex* const bins = &fft.bins()[subband * spectrum.width];
        for (Index bin = 0; bin < spectrum.width; ++bin) {
          float* const real = spectrum.at(t, bin) + 2 * channel * subbands + subband;
          real[0] = bins[bin].real();
          real[subbands] = bins[bin].imag();
        }
      }
    }
  });
  return spectrum;
}

Tensor Mdx23c::transform(ConstTensorView spectrum, Workspace& workspace) const {
  Tensor x = workspace.tensor(spectrum.height, spectrum.width, config_.channels);
  workspace.for_each(x.height, [&](Index t, Workspace& local) {
    first_.apply(spectrum.row(t), Activation::none, x.row(t), local);
  });
  workspace.end_stage("STFT and head");

  std::vector<Tensor> joined;  // at each scale: room for the decoder's channels, and then the encoder's
  for (const Scale& scale : scales_) {
    const Index channels = x.channels;
    const Tensor& both = joined.emplace_back(scale.encoder.apply(std::move(x), channels, workspace));
    const Tensor prepared = workspace.tensor(both.height, both.width, channels);
    prepare(both.channel_range(channels, channels), scale.shorten_norm, prepared, workspace);
    x = workspace.tensor(both.height / config_.scale[0], both.width / config_.scale[1],
                         scale.shorten.outputs());
    scale.shorten.run(prepared, {}, x, {}, workspace);
    workspace.end_stage("scaling");
  }
  x = bottleneck_.apply(std::move(x), 0, workspace);
  for (; !joined.empty(); joined.pop_back()) {
    const Scale& scale = scales_[joined.size() - 1];
    prepare(x, scale.lengthen_norm, x, workspace);
    scale.lengthen.run(x, {}, joined.back().channel_range(0, scale.lengthen.outputs()), {}, workspace);
    workspace.end_stage("scaling");
    x = {};
    x = scale.decoder.apply(std::move(joined.back()), 0, workspace);
  }
  return x;
}

/// The U-Net's output multiplies its input, which is cheaper to compute again than to keep.
Tensor Mdx23c::spectra_of(ConstMatrixView spectrum, ConstMatrixView gains, Workspace& workspace) const {
  const ScratchRows stacked(spectrum.rows, merge_.inputs(), workspace);
  const MatrixView product = stacked.column_range(spectrum.columns, gains.columns);
  copy_rows(spectrum, stacked.column_range(0, spectrum.columns));
  first_.apply(spectrum, Activation::none, product, workspace);
  for (Index bin = 0; bin < product.rows; ++bin)
    std::transform(gains[bin], gains[bin] + gains.columns, product[bin], product[bin], std::multiplies());

  const ScratchRows merged(spectrum.rows, merge_.outputs(), workspace);
  merge_.apply(stacked, Activation::gelu, merged, workspace);
  Tensor spectra = workspace.matrix(spectrum.rows, last_.outputs());
  last_.apply(merged, Activation::none, spectra.pixels(), workspace);
  return spectra;
}

void Mdx23c::synthesise(ConstTensorView spectrum, ConstTensorView gains, AudioView stems,
                        Workspace& workspace) const {
  workspace.for_each(stems.channels(), [&](Index channel, Workspace&) {
    silence(stems.channel_range(static_cast<int>(channel), 1));
  });
  const Index subbands = config_.subbands;
  stft_.for_each_column(spectrum.height, workspace.workers(), [&](Index t, int slot) {
    Workspace& local = workspace.local(slot);
    const Tensor spectra = spectra_of(spectrum.row(t), gains.row(t), local);
    RealFft& fft = local.fft(stft_.size());
    for (int channel = 0; channel < stems.channels(); ++channel) {
      Complex* next = fft.bins().data();
      for (Index subband = 0; subband < subbands; ++subband) {
        for (Index bin = 0; bin < spectra.width; ++bin, ++next) {
          const float* const real = spectra.at(0, bin) + 2 * channel * subbands + subband;
          *next = {real[0], real[subbands]};
        }
      }
      std::ranges::fill(fft.bins().subspan(config_.bins), Complex());
      stft_.overlap_add(fft, t, spectrum.height, stems[channel]);
    }
  });
}

void Mdx23c::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  const Tensor spectrum = analyse(mix, workspace);
  synthesise(spectrum, transform(spectrum, workspace), stems, workspace);
  workspace.end_stage("STFT and head");
}

}  // namespace unbraid::mdx23c
