#include "model/vulkan/device_roformer.h"

#include <algorithm>
#include <cmath>

#include "model/roformer/bands.h"
#include "model/roformer/roformer.h"
#include "model/separation/wanted_stems.h"
#include "model/vulkan/roformer_pass.h"

namespace unbraid::vulkan {
namespace {

bool is_finite(MatrixView dense) {
  return std::all_of(dense.data, dense.data + dense.rows * dense.columns,
                     [](float value) { return std::isfinite(value); });
}

class DeviceRoformer final : public Network {
 public:
  DeviceRoformer(ResidentWeights resident, roformer::Kind kind, const roformer::Config& config,
                 const Weights& weights, const NetworkOptions& options)
      : info_(describe(config)),
        channels_(static_cast<int>(config.channels())),
        spectrum_(config, plan_bands(kind, config, weights)),
        weights_(std::move(resident), kind, config, weights, spectrum_.band_values(),
                 keep_wanted_stems(info_, options)) {
    for (const ColumnRun& band : weights_.bands) mask_values_ += band.count;
  }

  const NetworkInfo& info() const override { return info_; }
  std::string device() const override { return weights_.resident.accelerator().info().name; }

  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override {
    for (int first = 0; first < kNetworkChannels; first += channels_) {
      const Tensor spectrum = spectrum_.analyse(mix.channel_range(first, channels_), workspace);
      workspace.end_stage("STFT");
      const Tensor masks = workspace.tensor(std::ssize(info_.stems), spectrum.width, mask_values_);
      estimate_masks(weights_, spectrum.pixels(), masks, workspace.workers());
      if (!is_finite(masks.pixels())) throw DeviceError("it gave values that are not numbers");
      workspace.end_stage("device");
      for (int stem = 0; stem < masks.height; ++stem) {
        spectrum_.synthesise(spectrum.pixels(), masks.row(stem),
                             stems.channel_range(stem * kNetworkChannels + first, channels_), workspace);
      }
      workspace.end_stage("STFT");
    }
  }

 private:
  NetworkInfo info_;
  int channels_;  // of audio that it hears at once
  roformer::Spectrum spectrum_;
  RoformerWeights weights_;
  Index mask_values_ = 0;  // of one stem in one column
};

}  // namespace

bool can_run(std::string_view architecture) {
  return architecture == roformer::kBandSplitArchitecture || architecture == roformer::kMelBandArchitecture;
}

std::shared_ptr<const Network> build_network(const DeviceInfo& device, const ModelFile& file,
                                             const NetworkOptions& options) {
  assert(can_run(file.architecture));
  const roformer::Kind kind = file.architecture == roformer::kMelBandArchitecture
                                  ? roformer::Kind::mel_band
                                  : roformer::Kind::band_split;
  const Storage storage = options.precision == Precision::exact ? Storage::float32 : Storage::float16;
  return std::make_shared<DeviceRoformer>(ResidentWeights(Accelerator::open(device), storage), kind,
                                          roformer::Config::from_json(file.config),
                                          Weights(file.tensors, Precision::exact), options);
}

}  // namespace unbraid::vulkan
