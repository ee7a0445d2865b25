#include "model/import/mdx23c_import.h"

#include "model/import/msst.h"
#include "model/mdx23c/config.h"

namespace unbraid {
namespace {

void refuse_mdx23c_unless(const Yaml& yaml, std::string_view path, std::string_view supported) {
  const auto value = yaml.required<std::string>(path);
  if (value == supported) return;
  throw Error(concat("is an MDX23C with ", path, " = ", printable(value.substr(0, 60)), "; only ", supported,
                     " is supported"));
}

}  // namespace

bool is_mdx23c(const NamedTensors& tensors) {
  return tensors.contains("first_conv.weight") && has_prefix(tensors, "bottleneck_block.blocks.0.tfc1.");
}

ImportedConfig read_mdx23c_config(const ConfigSources& sources) {
  const Yaml& yaml = sources.needed_yaml();
  refuse_mdx23c_unless(yaml, "model.norm", "InstanceNorm");
  refuse_mdx23c_unless(yaml, "model.act", "gelu");
  refuse_mdx23c_unless(yaml, "audio.num_channels", "2");
  yaml.refuse_other_keys("model", {"act", "bottleneck_factor", "growth", "norm", "num_blocks_per_scale",
                                   "num_channels", "num_scales", "num_subbands", "scale"});
  const MsstSettings msst = read_msst_settings(yaml);
  const mdx23c::Config config{.rate = msst.rate,
                              .stems = msst.stems,
                              .remainder = msst.remainder,
                              .chunk_frames = msst.chunk_frames,
                              .overlap = msst.overlap,
                              .track_normalised = msst.track_normalised,
                              .fft_size = yaml.required<Index>("audio.n_fft"),
                              .hop = yaml.required<Index>("audio.hop_length"),
                              .bins = yaml.required<Index>("audio.dim_f"),
                              .subbands = yaml.required<Index>("model.num_subbands"),
                              .scales = yaml.required<Index>("model.num_scales"),
                              .scale = yaml.required<std::array<Index, 2>>("model.scale"),
                              .blocks = yaml.required<Index>("model.num_blocks_per_scale"),
                              .channels = yaml.required<Index>("model.num_channels"),
                              .growth = yaml.required<Index>("model.growth"),
                              .bottleneck_factor = yaml.required<Index>("model.bottleneck_factor")};
  config.validate();
  return {config.to_json()};
}

}  // namespace unbraid
