#include "tests/support/scnet_tensors.h"

#include "dsp/base/text.h"
#include "tests/support/random_checkpoint.h"

namespace unbraid::test {
namespace {

class RandomScnet : public RandomCheckpoint {
 public:
  void add_level(const scnet::Config& config, Index level) {
    const std::string encoder = concat("encoder.", level);
    const std::string decoder = concat("decoder.", config.levels() - 1 - level);
    const Index outer = config.dims[level];
    const Index channels = config.dims[level + 1];
    const Index inner = channels / config.compress;
    add_layer(encoder + ".globalconv", {channels, channels, 3, 3});
    add_layer(decoder + ".0.conv", {2 * channels, 2 * channels, 3, 3});
    for (int band = 0; band < scnet::kBands; ++band) {
      const Index kernel = config.band_kernels[band];
      add_layer(concat(encoder, ".SDlayer.convs.", band), {channels, outer, kernel, 1});
      add_layer(concat(decoder, ".1.convtrs.", band),
                {channels, outer * (level == 0 ? std::ssize(config.stems) : 1), kernel, 1}, 1);
      for (Index layer = 0; layer < config.band_depths[band]; ++layer) {
        const std::string name = concat(encoder, ".conv_modules.", band, ".layers.", layer);
        add_layer(name + ".0", {channels});
        add_layer(name + ".1", {2 * inner, channels, config.conv_kernel});
        add_layer(name + ".3", {inner, 1, config.conv_kernel});
        add_layer(name + ".4", {inner});
        add_layer(name + ".6", {channels, inner, 1});
      }
    }
  }

  void add_path(const std::string& module, int path, Index channels, Index units) {
    add_layer(concat(module, ".norm_layers.", path), {channels});
    add_layer(concat(module, ".linear_layers.", path), {channels, 2 * units});
    const std::string lstm = concat(module, ".lstm_layers.", path);
    for (const char* direction : {"_l0", "_l0_reverse"}) {
      add(concat(lstm, ".weight_ih", direction), {4 * units, channels});
      add(concat(lstm, ".weight_hh", direction), {4 * units, units});
      add(concat(lstm, ".bias_ih", direction), {4 * units});
      add(concat(lstm, ".bias_hh", direction), {4 * units});
    }
  }
};

}  // namespace

NamedTensors random_scnet(const scnet::Config& config, bool masked) {
  RandomScnet checkpoint;
  for (Index level = 0; level < config.levels(); ++level) checkpoint.add_level(config, level);
  for (Index layer = 0; layer < config.dual_path_layers; ++layer) {
    const Index channels = config.dims.back() * (1 + layer % 2);
    for (const int path : {0, 1}) {
      checkpoint.add_path(concat("separation_net.dp_modules.", layer), path, channels,
                          channels * config.expand);
    }
  }
  if (masked) {
    const Index planes = 4 * std::ssize(config.stems);
    checkpoint.add("pos_embed_f", {1, 4, config.fft_size / 2 + 1, 1});
    checkpoint.add_layer("mask_layer.0", {64, planes, 3, 3});
    checkpoint.add_layer("mask_layer.2", {planes, 64, 1, 1});
  }
  return std::move(checkpoint.tensors);
}

}  // namespace unbraid::test
