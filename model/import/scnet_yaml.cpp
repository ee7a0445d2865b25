#include "model/import/scnet_yaml.h"

#include <yaml-cpp/yaml.h>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file.h"
#include "model/scnet/config.h"

namespace unbraid {
namespace {

constexpr Index kMaxYamlBytes = 64 << 10;

/// Leaves `value` alone if the setting is absent.
template <class Value>
void read_setting(const YAML::Node& root, const char* section, const char* key, Value& value) {
  const YAML::Node settings = root[section];
  if (!settings.IsDefined() || !settings.IsMap()) return;
  const YAML::Node setting = settings[key];
  if (!setting.IsDefined() || setting.IsNull()) return;
  try {
    value = setting.as<Value>();
  } catch (const YAML::Exception&) {
    throw Error(
        concat("line ", setting.Mark().line + 1, ": ", section, '.', key, " has a value of the wrong kind"));
  }
}

scnet::Config config_from(const YAML::Node& root) {
  if (!root.IsMap() || !root["model"].IsDefined() || !root["model"].IsMap()) {
    throw Error("is not the config of an SCNet: it has no `model` section");
  }
  scnet::Config config{.track_normalised = false};
  read_setting(root, "audio", "sample_rate", config.rate);
  read_setting(root, "audio", "chunk_size", config.chunk_frames);
  read_setting(root, "inference", "chunk_size", config.chunk_frames);
  read_setting(root, "inference", "normalize", config.track_normalised);
  read_setting(root, "model", "sources", config.stems);
  read_setting(root, "training", "instruments", config.stems);
  read_setting(root, "model", "nfft", config.fft_size);
  read_setting(root, "model", "hop_size", config.hop);
  read_setting(root, "model", "normalized", config.stft_normalised);
  read_setting(root, "model", "dims", config.dims);
  read_setting(root, "model", "band_SR", config.band_shares);
  read_setting(root, "model", "band_stride", config.band_strides);
  read_setting(root, "model", "band_kernel", config.band_kernels);
  read_setting(root, "model", "conv_depths", config.band_depths);
  read_setting(root, "model", "compress", config.compress);
  read_setting(root, "model", "conv_kernel", config.conv_kernel);
  read_setting(root, "model", "num_dplayer", config.dual_path_layers);
  read_setting(root, "model", "expand", config.expand);

  Index window = config.fft_size;
  read_setting(root, "model", "win_size", window);
  if (window != config.fft_size)
    throw Error("model.win_size differs from model.nfft, which is not supported");
  config.validate();
  return config;
}

}  // namespace

std::string read_scnet_yaml(const std::filesystem::path& path) {
  const std::string text = read_file(path, kMaxYamlBytes);
  return naming_file(path, [&] {
    try {
      return config_from(YAML::Load(text)).to_json();
    } catch (const YAML::ParserException& error) {
      const bool deep = error.msg == YAML::ErrorMsg::BAD_FILE;  // what its guard against recursion says
      throw Error(
          concat("line ", error.mark.line + 1, ": ", deep ? "nested too deeply" : printable(error.msg)));
    } catch (const YAML::Exception& error) {
      throw Error(printable(error.msg));
    }
  });
}

}  // namespace unbraid
