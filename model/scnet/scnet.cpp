#include "model/scnet/scnet.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/error.h"
#include "model/scnet/time_fft.h"

namespace unbraid::scnet {
namespace {

/// The plain variant was trained with no window at all.
Stft stft_for(const Config& config, bool masked) {
  const float gain = config.stft_normalised ? 1 / std::sqrt(static_cast<float>(config.fft_size)) : 1;
  return {masked ? hann_window(config.fft_size) : std::vector(config.fft_size, 1.0F), config.hop,
          config.fft_size / 2, gain};
}

}  // namespace

NetworkInfo describe(const Config& config) {
  return {.rate = static_cast<int>(config.rate),
          .stems = config.stems,
          .chunk_frames = config.chunk_frames,
          .track_normalised = config.track_normalised,
          .needs_full_chunks = true,
          .remainder = config.remainder};
}

Scnet::Scnet(const Config& config, const NamedTensors& tensors, Precision precision)
    : Scnet(config, Weights(tensors, precision)) {}

Scnet::Scnet(const Config& config, const Weights& weights)
    : info_(describe(config)), stft_(stft_for(config, MaskHead::is_in(weights))) {
  if (weights.has("first_conv.weight")) throw Error("is an SCNet Tran model, which is not supported");
  for (Index level = 0; level < config.levels(); ++level) {
    encoder_.emplace_back(weights / "encoder" / level, config, level);
    decoder_.emplace_back(weights / "decoder" / (config.levels() - 1 - level), config, level);
  }
  for (Index layer = 0; layer < config.dual_path_layers; ++layer) {
    const Index channels = config.dims.back() * (1 + layer % 2);
    dual_paths_.emplace_back(weights / "separation_net.dp_modules" / layer, channels,
                             channels * config.expand);
  }
  if (MaskHead::is_in(weights)) mask_.emplace(weights, config);
  weights.check_all_used();
}

Tensor Scnet::transform(ConstTensorView spectrum, Workspace& workspace) const {
  Tensor x = mask_ ? mask_->with_offsets(spectrum, workspace) : Tensor();
  std::vector<Tensor> skips;
  for (const EncoderLevel& level : encoder_) {
    skips.push_back(level.pack(x.data != nullptr ? x : spectrum, workspace));
    x = {};
    workspace.end_stage("encoder bands");
    x = level.merge(skips.back(), workspace);
    workspace.end_stage("3x3 convolutions");
  }

  for (std::size_t layer = 0; layer < dual_paths_.size(); ++layer) {
    dual_paths_[layer].apply(x, workspace);
    x = layer % 2 == 0 ? fft_over_time(x, workspace) : inverse_fft_over_time(x, workspace);
    workspace.end_stage("FFTs over time");
  }

  workspace.for_each(x.height, [&](Index y, Workspace&) {
    activate(Activation::none, x.row(y), skips.back().row(y), x.row(y));
  });
  while (!skips.empty()) {
    skips.pop_back();
    x = decoder_[skips.size()].unpack(std::move(x), skips.empty() ? TensorView() : skips.back(), workspace);
  }
  if (mask_) x = mask_->apply(x, spectrum, workspace);

  return x;
}

Tensor Scnet::analyse(ConstAudioView mix, Workspace& workspace) const {
  // Zeros take the mix past the next hop, and past one more if the number of frames would be odd.
  const Index frames = round_up(mix.frames() / stft_.hop() + 2, 2);
  const Index length = (frames - 1) * stft_.hop();
  const Tensor padded = workspace.matrix(kNetworkChannels, length);
  for (int channel = 0; channel < kNetworkChannels; ++channel) {
    std::fill(std::ranges::copy(mix[channel], padded.at(0, channel)).out, padded.at(0, channel) + length,
              0.0F);
  }
  Tensor spectrum = workspace.tensor(stft_.bins(), frames, 2 * kNetworkChannels);
  stft_.for_each_column(frames, workspace.workers(), [&](Index t, int slot) {
    RealFft& fft = workspace.local(slot).fft(stft_.size());
    for (int channel = 0; channel < kNetworkChannels; ++channel) {
      stft_.analyse({padded.at(0, channel), static_cast<std::size_t>(length)}, t, Edge::reflect, fft);
      for (Index bin = 0; bin < spectrum.height; ++bin) {
        spectrum.at(bin, t)[2 * channel] = fft.bins()[bin].real();
        spectrum.at(bin, t)[2 * channel + 1] = fft.bins()[bin].imag();
      }
    }
  });
  return spectrum;
}

void Scnet::synthesise(ConstTensorView spectra, AudioView stems, Workspace& workspace) const {
  workspace.for_each(stems.channels(), [&](Index channel, Workspace&) {
    silence(stems.channel_range(static_cast<int>(channel), 1));
  });
  stft_.for_each_column(spectra.width, workspace.workers(), [&](Index t, int slot) {
    Workspace& local = workspace.local(slot);
    const Tensor column = local.matrix(spectra.height, spectra.channels);
    copy_rows(spectra.transposed().row(t), column.pixels());
    RealFft& fft = local.fft(stft_.size());
    for (int channel = 0; channel < stems.channels(); ++channel) {
      for (Index bin = 0; bin < spectra.height; ++bin) {
        fft.bins()[bin] = {column.at(0, bin)[2 * channel], column.at(0, bin)[2 * channel + 1]};
      }
      stft_.overlap_add(fft, t, spectra.width, stems[channel]);
    }
  });
}

void Scnet::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  const Tensor spectrum = analyse(mix, workspace);
  workspace.end_stage("STFT");
  synthesise(transform(spectrum, workspace), stems, workspace);
  workspace.end_stage("STFT");
}

}  // namespace unbraid::scnet
