#include "model/import/scnet_yaml.h"

#include <algorithm>
#include <cmath>

#include "model/import/msst.h"
#include "model/scnet/config.h"
#include "model/scnet/scnet.h"

namespace unbraid {
namespace {

/// The authors' own configs have a `data` section, and their program always normalises the track.
bool is_in_authors_layout(const Yaml& yaml) {
  return yaml.has("data") && !yaml.has("audio") && !yaml.has("inference");
}

void read_authors_data(const Yaml& yaml, scnet::Config& config) {
  config.track_normalised = true;
  yaml.read("data.samplerate", config.rate);
  const double seconds = yaml.get("data.segment", 11.0);
  config.chunk_frames = std::llround(seconds * static_cast<double>(config.rate));
}

scnet::Config scnet_config_from(const Yaml& yaml) {
  if (!yaml.has("model")) throw Error("is not the config of an SCNet: it has no `model` section");
  const MsstSettings msst = read_msst_settings(yaml);
  scnet::Config config{.rate = msst.rate, .track_normalised = msst.track_normalised};
  if (msst.chunk_frames != 0) config.chunk_frames = msst.chunk_frames;
  if (is_in_authors_layout(yaml)) read_authors_data(yaml, config);

  // `sources` sets the number of outputs, so a target counts only if there is one.
  if (yaml.has("model.sources")) config.stems = read_stem_names(yaml, "model.sources");
  if (config.stems.size() == 1 && !msst.remainder.empty()) {
    config.stems = msst.stems;
    config.remainder = msst.remainder;
  } else if (yaml.has("training.instruments")) {
    config.stems = read_stem_names(yaml, "training.instruments");
  }
  yaml.read("model.nfft", config.fft_size);
  yaml.read("model.hop_size", config.hop);
  yaml.read("model.normalized", config.stft_normalised);
  yaml.read("model.dims", config.dims);
  yaml.read("model.band_SR", config.band_shares);
  yaml.read("model.band_stride", config.band_strides);
  yaml.read("model.band_kernel", config.band_kernels);
  yaml.read("model.conv_depths", config.band_depths);
  yaml.read("model.compress", config.compress);
  yaml.read("model.conv_kernel", config.conv_kernel);
  yaml.read("model.num_dplayer", config.dual_path_layers);
  yaml.read("model.expand", config.expand);
  if (yaml.get("model.win_size", config.fft_size) != config.fft_size)
    throw Error("model.win_size differs from model.nfft, which is not supported");
  config.validate();
  return config;
}

ImportedConfig assume_scnet_small(const NamedTensors& tensors) {
  for (const auto& [name, tensor] : tensors) tensor.read();  // so that damage is not taken for another size
  const scnet::Config config;
  try {
    if (tensors.contains("pos_embed_f")) throw Error("it is of the masked kind");
    const scnet::Scnet proof(config, tensors, Precision::exact);
  } catch (const Error& error) {
    throw Error(
        concat("is not SCNet small (", error.what(), "); for another SCNet, give its YAML with --config"));
  }
  return {config.to_json(), "has no config, so it runs as SCNet small"};
}

}  // namespace

bool is_scnet(const NamedTensors& tensors) {
  return has_prefix(tensors, "encoder.0.SDlayer.");
}

ImportedConfig read_scnet_config(const ConfigSources& sources) {
  if (sources.tensors.contains("first_conv.weight"))
    throw Error("is an SCNet Tran model, which is not supported");
  if (sources.yaml == nullptr) return assume_scnet_small(sources.tensors);
  ImportedConfig config{scnet_config_from(*sources.yaml).to_json()};
  if (is_in_authors_layout(*sources.yaml)) {
    config.notice =
        "runs without the step that standardises the spectrum, which SCNet's authors added in September "
        "2024; "
        "if it was trained with that step, its stems will be poorer";
  }
  return config;
}

std::string read_scnet_yaml(const std::filesystem::path& path) {
  const Yaml yaml = Yaml::from_file(path);
  return naming_file(path, [&] { return scnet_config_from(yaml).to_json(); });
}

}  // namespace unbraid
