#include "model/htdemucs/htdemucs.h"

#include <algorithm>
#include <cmath>

#include "model/separation/wanted_stems.h"

namespace unbraid::htdemucs {
namespace {

/// Demucs inverts as if silent columns lay beyond both ends, so the windows sum alike everywhere. Our columns
/// are numbered with this many such before them.
constexpr Index kSilentColumns = 3;

/// Tasks that only move values take this many pixels.
constexpr Index kPixelsToMove = 8192;

/// A column is centred on its hop.
Stft stft_for(const Config& config) {
  return {hann_window(config.fft_size), config.hop(), 3 * config.hop() / 2 + kSilentColumns * config.hop(),
          1 / std::sqrt(static_cast<float>(config.fft_size))};
}

void for_each_run(Index pixels, Workspace& workspace, FunctionRef<void(Index first, Index count)> run) {
  workspace.for_each(ceil_div(pixels, kPixelsToMove), [&](Index task, Workspace&) {
    run(task * kPixelsToMove, std::min(kPixelsToMove, pixels - task * kPixelsToMove));
  });
}

}  // namespace

NetworkInfo describe(const Config& config) {
  return {.rate = static_cast<int>(config.rate),
          .stems = config.stems,
          .chunk_frames = config.chunk_frames,
          .track_normalised = config.track_normalised,
          .needs_full_chunks = true,
          .usual_overlap = config.overlap,
          .joining = Joining::demucs,
          .longest_chunk = config.chunk_frames,
          .chunk_bytes = config.chunk_bytes()};
}

Htdemucs::Htdemucs(const Config& config, const NamedTensors& tensors, const NetworkOptions& options)
    : Htdemucs(config, Weights(tensors, options.precision), options) {}

Htdemucs::Htdemucs(const Config& config, const Weights& weights, const NetworkOptions& options)
    : info_(describe(config)), stft_(stft_for(config)), transformer_(weights, config) {
  const std::vector<Index> stems = keep_wanted_stems(info_, options);
  for (const Branch branch : {Branch::spectrum, Branch::waveform}) {
    UNet& unet = branch == Branch::spectrum ? spectrum_ : waveform_;
    for (Index level = 0; level < config.depth; ++level) {
      unet.encoder.emplace_back(weights, config, branch, level);
      unet.decoder.emplace_back(weights, config, branch, level, stems);
    }
  }
  weights.check_all_used();
}

std::vector<Tensor> Htdemucs::UNet::encode(Tensor in, Workspace& workspace) const {
  std::vector<Tensor> levels;
  for (const EncoderLevel& level : encoder) {
    levels.push_back(level.apply(levels.empty() ? in : levels.back(), workspace));
    in = {};
  }
  workspace.end_stage("encoders");
  return levels;
}

Tensor Htdemucs::UNet::decode(std::vector<Tensor> levels, Extent size, Workspace& workspace) const {
  Tensor out;
  while (!levels.empty()) {
    const DecoderLevel& level = decoder[levels.size() - 1];
    const Tensor refined = level.refine(levels.back(), workspace);
    levels.pop_back();
    if (levels.empty()) out = workspace.tensor(size.y, size.x, level.outputs());
    level.lengthen(refined, levels.empty() ? out : levels.back(), workspace);
  }
  return out;
}

Htdemucs::Level Htdemucs::standardise(const Tensor& branch, Workspace& workspace) {
  const MatrixView pixels = branch.pixels();
  std::vector<Moments> parts(ceil_div(pixels.rows, kPixelsToMove));
  for_each_run(pixels.rows, workspace, [&](Index first, Index count) {
    parts[first / kPixelsToMove] = moments_of(pixels.row_range(first, count));
  });
  const Moments all = sum_of(parts);
  const double mean = all.sum / all.count;
  const double variance = std::max(all.squares - mean * all.sum, 0.0) / (all.count - 1);
  const Level level{static_cast<float>(mean), static_cast<float>(std::sqrt(variance))};
  for_each_run(pixels.rows, workspace, [&](Index first, Index count) {
    const float gain = 1 / (level.deviation + 1e-5F);
    for (float& value : std::span(pixels[first], count * pixels.columns)) value = (value - level.mean) * gain;
  });
  return level;
}

Tensor Htdemucs::waveform_of(ConstAudioView mix, Workspace& workspace) {
  Tensor waveform = workspace.matrix(mix.frames(), kNetworkChannels);
  for_each_run(mix.frames(), workspace, [&](Index first, Index count) {
    interleave(mix.frame_range(first, count), std::span(waveform.at(0, first), count * kNetworkChannels));
  });
  return waveform;
}

Tensor Htdemucs::spectrum_of(ConstAudioView mix, Workspace& workspace) const {
  const Index columns = ceil_div(mix.frames(), stft_.hop());
  Tensor spectrum = workspace.tensor(stft_.bins() - 1, columns, planes_of(Branch::spectrum));
  stft_.for_each_column(columns, workspace.workers(), [&](Index t, int slot) {
    RealFft& fft = workspace.local(slot).fft(stft_.size());
    for (int channel = 0; channel < kNetworkChannels; ++channel) {
      stft_.analyse(mix[channel], t + kSilentColumns, Edge::reflect, fft);
      for (Index bin = 0; bin < spectrum.height; ++bin) {
        spectrum.at(bin, t)[2 * channel] = fft.bins()[bin].real();
        spectrum.at(bin, t)[2 * channel + 1] = fft.bins()[bin].imag();
      }
    }
  });
  return spectrum;
}

void Htdemucs::write_waveforms(const Tensor& waveforms, Level level, AudioView stems, Workspace& workspace) {
  for_each_run(stems.frames(), workspace, [&](Index first, Index count) {
    for (int channel = 0; channel < stems.channels(); ++channel) {
      const std::span<float> samples = stems[channel];
      for (Index frame = first; frame < first + count; ++frame)
        samples[frame] = waveforms.at(0, frame)[channel] * level.deviation + level.mean;
    }
  });
}

void Htdemucs::add_spectra(const Tensor& spectra, Level level, AudioView stems, Workspace& workspace) const {
  stft_.for_each_column(spectra.width, workspace.workers(), [&](Index t, int slot) {
    Workspace& local = workspace.local(slot);
    const Tensor column = local.matrix(spectra.height, spectra.channels);
    copy_rows(spectra.transposed().row(t), column.pixels());
    RealFft& fft = local.fft(stft_.size());
    const std::span<Complex> bins = fft.bins();
    for (int channel = 0; channel < stems.channels(); ++channel) {
      for (Index bin = 0; bin < spectra.height; ++bin) {
        const float* const value = column.at(0, bin) + 2 * channel;
        bins[bin] = {value[0] * level.deviation + level.mean, value[1] * level.deviation + level.mean};
      }
      bins.back() = 0;
      stft_.overlap_add(fft, t + kSilentColumns, spectra.width + 2 * kSilentColumns, stems[channel]);
    }
  });
}

void Htdemucs::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  const Frame length = info_.chunk_frames;
  assert(mix.frames() <= length);
  const Tensor samples = workspace.matrix(kNetworkChannels, length);
  const AudioView whole(samples.data, kNetworkChannels, length, length);
  copy(mix, whole.frame_range(0, mix.frames()));
  silence(whole.frame_range(mix.frames(), length - mix.frames()));

  Tensor spectrum = spectrum_of(whole, workspace);
  Tensor waveform = waveform_of(whole, workspace);
  const Extent spectrum_size{spectrum.height, spectrum.width};
  const Level spectrum_level = standardise(spectrum, workspace);
  const Level waveform_level = standardise(waveform, workspace);
  workspace.end_stage("STFT");

  std::vector<Tensor> of_spectrum = spectrum_.encode(std::move(spectrum), workspace);
  std::vector<Tensor> of_waveform = waveform_.encode(std::move(waveform), workspace);
  transformer_.apply(of_spectrum.back(), of_waveform.back(), workspace);
  write_waveforms(waveform_.decode(std::move(of_waveform), {1, length}, workspace), waveform_level, stems,
                  workspace);
  workspace.end_stage("STFT");
  add_spectra(spectrum_.decode(std::move(of_spectrum), spectrum_size, workspace), spectrum_level, stems,
              workspace);
  workspace.end_stage("STFT");
}

}  // namespace unbraid::htdemucs
