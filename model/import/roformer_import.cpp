#include "model/import/roformer_import.h"

#include <algorithm>
#include <array>

#include "model/import/msst.h"
#include "model/roformer/config.h"

namespace unbraid {
namespace {

/// A network that shares most of a RoFormer's tensors, and a part of a name that gives it away.
struct RoformerVariant {
  std::string_view title;
  std::string_view mark;
};

constexpr std::array kRoformerVariants{
    RoformerVariant{"a band-split Conformer", "conv.net."},
    RoformerVariant{"a RoFormer with linear attention", ".temperature"},
    RoformerVariant{"a RoFormer with polar position embeddings (PoPE)", ".pope_embed."},
    RoformerVariant{"a RoFormer with value residuals", ".to_value_residual_mix."},
    RoformerVariant{"a RoFormer with hyper-connections", ".branch."},
    RoformerVariant{"a RoFormer with shared biases", "linear_62_bias_0"},
};

void refuse_roformer_variants(const NamedTensors& tensors) {
  for (const RoformerVariant& variant : kRoformerVariants) {
    const auto is_marked = [&](const auto& entry) {
      return entry.first.find(variant.mark) != std::string::npos;
    };
    if (std::ranges::any_of(tensors, is_marked))
      throw Error(concat("is ", variant.title, ", which is not supported"));
  }
}

/// Any other setting may change the network in a way that its tensors do not show.
void refuse_unknown_roformer_settings(const Yaml& yaml) {
  yaml.refuse_other_keys(
      "model",
      {// What is read here.
       "stereo", "sample_rate", "stft_n_fft", "stft_win_length", "stft_hop_length", "stft_normalized",
       "zero_dc", "skip_connection",
       // What the tensors say too.
       "dim", "depth", "heads", "dim_head", "num_stems", "num_bands", "freqs_per_bands",
       "time_transformer_depth", "freq_transformer_depth", "linear_transformer_depth", "mask_estimator_depth",
       "mlp_expansion_factor", "use_pope",
       // What changes no sample.
       "attn_dropout", "ff_dropout", "flash_attn", "sage_attention", "use_torch_checkpoint", "dim_freqs_in",
       "match_input_audio_length", "multi_stft_resolution_loss_weight", "multi_stft_resolutions_window_sizes",
       "multi_stft_hop_size", "multi_stft_normalized", "multi_stft_window_fn"});
}

/// The modules `prefix`0, `prefix`1 and so on.
Index count_numbered_modules(const NamedTensors& tensors, std::string_view prefix) {
  Index count = 0;
  while (has_prefix(tensors, concat(prefix, count, '.'))) ++count;
  return count;
}

Index stored_rows(const NamedTensors& tensors, std::string_view name) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.shape.empty())
    throw Error(concat("tensor ", name, " is missing"));
  return found->second.shape.front();
}

/// The network takes its sizes from the tensors. But a config with other sizes is another model's, and its
/// hop and its stems would be wrong too.
void check_roformer_sizes(const Yaml& yaml, const NamedTensors& tensors) {
  const auto check = [&](std::string_view setting, Index stored) {
    const Index stated = yaml.get(setting, stored);
    if (stated == stored) return;
    throw Error(concat("the config is another model's: its ", setting, " is ", stated,
                       ", and the weights' is ", stored));
  };
  check("model.dim", stored_rows(tensors, "band_split.to_features.0.1.weight"));
  check("model.depth", count_numbered_modules(tensors, "layers."));
  check("model.heads", stored_rows(tensors, "layers.0.0.layers.0.0.to_gates.weight"));
  check("model.dim_head", 2 * stored_rows(tensors, "layers.0.0.layers.0.0.rotary_embed.freqs"));
  check("model.time_transformer_depth", count_numbered_modules(tensors, "layers.0.0.layers."));
  check("model.freq_transformer_depth", count_numbered_modules(tensors, "layers.0.1.layers."));
  check("model.num_bands", count_numbered_modules(tensors, "band_split.to_features."));
  check("model.num_stems", count_numbered_modules(tensors, "mask_estimators."));
}

/// A file with an estimator for every instrument may still be given a target, and then runs only that one.
Index estimator_of_target(const Yaml& yaml, const NamedTensors& tensors, std::string_view target) {
  const Index estimators = count_numbered_modules(tensors, "mask_estimators.");
  if (estimators == 1) return 0;
  const std::vector<std::string> instruments = read_stem_names(yaml, "training.instruments");
  const auto found = std::ranges::find(instruments, target);
  if (estimators == std::ssize(instruments) && found != instruments.end()) return found - instruments.begin();
  throw Error(concat("has estimators for ", estimators, " stems, and the config does not say which gives ",
                     printable(target)));
}

bool has_band_split(const NamedTensors& tensors) {
  return tensors.contains("band_split.to_features.0.0.gamma");
}

}  // namespace

bool is_bs_roformer(const NamedTensors& tensors) {
  return has_band_split(tensors) && tensors.contains("final_norm.gamma");
}

bool is_mel_band_roformer(const NamedTensors& tensors) {
  return has_band_split(tensors) && !tensors.contains("final_norm.gamma");
}

ImportedConfig read_roformer_config(const ConfigSources& sources) {
  refuse_roformer_variants(sources.tensors);
  const Yaml& yaml = sources.needed_yaml();
  refuse_unknown_roformer_settings(yaml);
  check_roformer_sizes(yaml, sources.tensors);

  const MsstSettings around = read_msst_settings(yaml);
  if (around.stems.empty()) throw Error("training.instruments is missing from the config");
  if (around.chunk_frames == 0) throw Error("audio.chunk_size is missing from the config");
  // The hop and the FFT size under `audio` are leftovers, and often wrong.
  roformer::Config config{.rate = around.rate,
                          .stems = around.stems,
                          .remainder = around.remainder,
                          .chunk_frames = around.chunk_frames,
                          .overlap = around.overlap,
                          .track_normalised = around.track_normalised,
                          .stereo = yaml.get("model.stereo", false)};
  if (!config.remainder.empty())
    config.first_estimator = estimator_of_target(yaml, sources.tensors, config.stems.front());
  yaml.read("model.sample_rate", config.mel_rate);
  yaml.read("model.stft_n_fft", config.fft_size);
  yaml.read("model.stft_win_length", config.window);
  yaml.read("model.stft_hop_length", config.hop);
  yaml.read("model.stft_normalized", config.stft_normalised);
  yaml.read("model.zero_dc", config.zero_dc);
  yaml.read("model.skip_connection", config.skip_connection);
  config.validate();
  return {.json = config.to_json(),
          .notice = config.stereo ? "" : "is a mono network, so each channel is separated by itself"};
}

}  // namespace unbraid
