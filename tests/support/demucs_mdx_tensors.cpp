#include "tests/support/demucs_mdx_tensors.h"

#include "dsp/base/text.h"
#include "tests/support/random_checkpoint.h"

namespace unbraid::test {
namespace {

void add_dconv(RandomCheckpoint& checkpoint, const std::string& level, Index channels, Index layers) {
  const Index inner = channels / 8;
  for (Index layer = 0; layer < layers; ++layer) {
    const std::string name = concat(level, ".dconv.layers.", layer);
    checkpoint.add_layer(name + ".0", {inner, channels, 3});
    checkpoint.add_layer(name + ".1", {inner});
    checkpoint.add_layer(name + ".3", {2 * channels, inner, 1});
    checkpoint.add_layer(name + ".4", {2 * channels});
    checkpoint.add(name + ".6.scale", {channels});
  }
}

void add_demucs_level(RandomCheckpoint& checkpoint, const htdemucs::Config& config, Index level,
                      bool waveform) {
  const auto shape = [&](Index first, Index second, Index along, Index across) {
    return waveform ? Shape{first, second, along} : Shape{first, second, along, across};
  };
  const std::string encoder = concat(waveform ? "t" : "", "encoder.", level);
  const std::string decoder = concat(waveform ? "t" : "", "decoder.", config.depth - 1 - level);
  const Index channels = config.channels_at(level);
  const Index outer = level > 0 ? config.channels_at(level - 1) : waveform ? 2 : 4;
  checkpoint.add_layer(encoder + ".conv", shape(channels, outer, 8, 1));
  checkpoint.add_layer(encoder + ".rewrite", shape(2 * channels, channels, 1, 1));
  checkpoint.add_layer(decoder + ".rewrite", shape(2 * channels, channels, 3, 3));
  checkpoint.add_layer(decoder + ".conv_tr",
                       shape(channels, level > 0 ? outer : outer * std::ssize(config.stems), 8, 1), 1);
  if ((config.dconv_mode & 1) != 0) add_dconv(checkpoint, encoder, channels, config.dconv_depth);
  if ((config.dconv_mode & 2) != 0) add_dconv(checkpoint, decoder, channels, config.dconv_depth);
}

void add_demucs_transformer(RandomCheckpoint& checkpoint, const htdemucs::Config& config,
                            const char* suffix) {
  const Index width = config.width();
  if (config.bottom_channels > 0) {
    const Index channels = config.channels_at(config.depth - 1);
    checkpoint.add_layer(concat("channel_upsampler", suffix), {width, channels, 1});
    checkpoint.add_layer(concat("channel_downsampler", suffix), {channels, width, 1});
  }
  checkpoint.add_layer(concat("crosstransformer.norm_in", suffix), {width});
  for (Index layer = 0; layer < config.layers; ++layer) {
    const std::string name = concat("crosstransformer.layers", suffix, '.', layer, '.');
    const bool across = (layer % 2 == 0) == config.cross_first;
    const std::string attention = name + (across ? "cross_attn" : "self_attn");
    checkpoint.add(attention + ".in_proj_weight", {3 * width, width});
    checkpoint.add(attention + ".in_proj_bias", {3 * width});
    checkpoint.add_layer(attention + ".out_proj", {width, width});
    checkpoint.add_layer(name + "linear1", {4 * width, width});
    checkpoint.add_layer(name + "linear2", {width, 4 * width});
    for (const char* norm : {"norm1", "norm2", "norm_out"}) checkpoint.add_layer(name + norm, {width});
    if (across) checkpoint.add_layer(name + "norm3", {width});
    for (const char* scale : {"gamma_1.scale", "gamma_2.scale"}) checkpoint.add(name + scale, {width});
  }
}

void add_mdx_stage(RandomCheckpoint& checkpoint, const mdx23c::Config& config, const std::string& stage,
                   Index level, Index first_inputs) {
  const Index channels = config.channels_at(level);
  const Index frequencies = config.frequencies_at(level);
  for (Index block = 0; block < config.blocks; ++block) {
    const std::string name = concat(stage, ".blocks.", block, '.');
    const Index inputs = block == 0 ? first_inputs : channels;
    checkpoint.add_layer(name + "tfc1.0", {inputs});
    for (const char* norm : {"tdf.0", "tdf.3", "tfc2.0"}) checkpoint.add_layer(name + norm, {channels});
    checkpoint.add(name + "tfc1.2.weight", {channels, inputs, 3, 3});
    checkpoint.add(name + "tdf.2.weight", {frequencies / config.bottleneck_factor, frequencies});
    checkpoint.add(name + "tdf.5.weight", {frequencies, frequencies / config.bottleneck_factor});
    checkpoint.add(name + "tfc2.2.weight", {channels, channels, 3, 3});
    checkpoint.add(name + "shortcut.weight", {channels, inputs, 1, 1});
  }
}

}  // namespace

NamedTensors random_htdemucs(const htdemucs::Config& config) {
  RandomCheckpoint checkpoint;
  for (const bool waveform : {false, true}) {
    for (Index level = 0; level < config.depth; ++level)
      add_demucs_level(checkpoint, config, level, waveform);
    add_demucs_transformer(checkpoint, config, waveform ? "_t" : "");
  }
  checkpoint.add("freq_emb.embedding.weight", {config.bins() / 4, config.channels});
  return std::move(checkpoint.tensors);
}

NamedTensors random_mdx23c(const mdx23c::Config& config) {
  RandomCheckpoint checkpoint;
  for (Index level = 0; level < config.scales; ++level) {
    const std::string down = concat("encoder_blocks.", level);
    const std::string up = concat("decoder_blocks.", config.scales - 1 - level);
    const Index channels = config.channels_at(level);
    const Shape scaling{config.channels_at(level + 1), channels, config.scale[0], config.scale[1]};
    add_mdx_stage(checkpoint, config, down + ".tfc_tdf", level, channels);
    add_mdx_stage(checkpoint, config, up + ".tfc_tdf", level, 2 * channels);
    checkpoint.add_layer(down + ".downscale.conv.0", {channels});
    checkpoint.add(down + ".downscale.conv.2.weight", scaling);
    checkpoint.add_layer(up + ".upscale.conv.0", {scaling.front()});
    checkpoint.add(up + ".upscale.conv.2.weight", scaling);
  }
  add_mdx_stage(checkpoint, config, "bottleneck_block", config.scales, config.channels_at(config.scales));
  checkpoint.add("first_conv.weight", {config.channels, config.planes(), 1, 1});
  checkpoint.add("final_conv.0.weight", {config.channels, config.planes() + config.channels, 1, 1});
  checkpoint.add("final_conv.2.weight", {std::ssize(config.stems) * config.planes(), config.channels, 1, 1});
  return std::move(checkpoint.tensors);
}

}  // namespace unbraid::test
