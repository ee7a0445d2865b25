#include "model/import/htdemucs_import.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/htdemucs/config.h"
#include "model/import/msst.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

/// Keywords that must keep their defaults. As in Python, False, None and an empty list count as 0.
constexpr auto kFixedKeywords = std::to_array<std::pair<std::string_view, double>>({
    {"audio_channels", 2},
    {"cac", 1},
    {"context", 1},
    {"context_enc", 0},
    {"kernel_size", htdemucs::kTaps},
    {"multi_freqs", 0},
    {"num_subbands", 1},
    {"rewrite", 1},
    {"stride", htdemucs::kStride},
    {"t_gelu", 1},
    {"t_group_norm", 0},
    {"t_layer_scale", 1},
    {"t_norm_first", 1},
    {"t_norm_in", 1},
    {"t_norm_out", 1},
    {"t_sin_random_shift", 0},
    {"t_sparse_cross_attn", 0},
    {"t_sparse_self_attn", 0},
    {"use_train_segment", 1},
});

/// Keywords that matter only in training, or only with others that are refused, or that the tensors show.
constexpr auto kIdleKeywords = std::to_array<std::string_view>({"dconv_comp",
                                                                "dconv_init",
                                                                "emb_smooth",
                                                                "end_iters",
                                                                "multi_freqs_depth",
                                                                "norm_groups",
                                                                "rescale",
                                                                "t_auto_sparsity",
                                                                "t_cape_augment",
                                                                "t_cape_glob_loc_scale",
                                                                "t_cape_mean_normalize",
                                                                "t_dropout",
                                                                "t_global_window",
                                                                "t_hidden_scale",
                                                                "t_lr",
                                                                "t_mask_random_seed",
                                                                "t_mask_type",
                                                                "t_max_positions",
                                                                "t_norm_in_group",
                                                                "t_sparse_attn_window",
                                                                "t_sparsity",
                                                                "t_weight_decay",
                                                                "time_stride",
                                                                "wiener_iters",
                                                                "wiener_residual"});

/// The keywords of the network's constructor. Each is taken once, so that those left over can be refused.
class DemucsKeywords {
 public:
  explicit DemucsKeywords(nlohmann::json keywords) : left_(std::move(keywords)), all_(left_) {}

  nlohmann::json take(const std::string& name, nlohmann::json fallback) {
    left_.erase(name);
    return all_.contains(name) ? all_.at(name) : std::move(fallback);
  }

  double number(const std::string& name, double fallback) {
    const nlohmann::json value = take(name, fallback);
    if (value.is_number()) return value.get<double>();
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    if (!value.empty()) refuse(name);
    return 0;
  }

  void read(const std::string& name, Index& value) {
    const double given = number(name, static_cast<double>(value));
    if (given != std::floor(given) || std::abs(given) > 1e9) refuse(name);
    value = static_cast<Index>(given);
  }

  [[noreturn]] void refuse(const std::string& name) const {
    const std::string value = all_.value(name, nlohmann::json("its default"))
                                  .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    throw Error(concat("is an HTDemucs with ", printable(name.substr(0, 60)), " = ",
                       printable(value.substr(0, 60)), ", which is not supported"));
  }

  void refuse_the_rest() const {
    for (const auto& keyword : left_.items()) {
      if (std::ranges::count(kIdleKeywords, keyword.key()) == 0) refuse(keyword.key());
    }
  }

 private:
  nlohmann::json left_;
  nlohmann::json all_;
};

/// Rounded down, as Demucs does it. Multiplying first keeps a fraction's product exact.
Index segment_frames(DemucsKeywords& keywords, Index rate) {
  const nlohmann::json segment = keywords.take("segment", 10);
  const bool fraction = segment.is_object();
  const double numerator = (fraction ? segment.at("numerator") : segment).get<double>();
  const double denominator = fraction ? segment.at("denominator").get<double>() : 1;
  const double frames = numerator * static_cast<double>(rate) / denominator;
  if (!(std::abs(frames) < 1e9)) keywords.refuse("segment");
  return static_cast<Index>(frames);
}

htdemucs::Config htdemucs_config_from(DemucsKeywords keywords) {
  for (const auto& [name, value] : kFixedKeywords) {
    if (keywords.number(std::string(name), value) != value) keywords.refuse(std::string(name));
  }
  if (keywords.take("t_emb", "sin") != "sin") keywords.refuse("t_emb");

  htdemucs::Config config;
  config.stems = keywords.take("sources", nlohmann::json::array()).get<std::vector<std::string>>();
  keywords.read("samplerate", config.rate);
  config.chunk_frames = segment_frames(keywords, config.rate);
  keywords.read("nfft", config.fft_size);
  keywords.read("channels", config.channels);
  keywords.read("growth", config.growth);
  keywords.read("depth", config.depth);
  keywords.read("dconv_mode", config.dconv_mode);
  keywords.read("dconv_depth", config.dconv_depth);
  config.embedding_gain = keywords.number("freq_emb", 0.2) * keywords.number("emb_scale", 10);
  keywords.read("bottom_channels", config.bottom_channels);
  keywords.read("t_layers", config.layers);
  keywords.read("t_heads", config.heads);
  config.cross_first = keywords.number("t_cross_first", 0) != 0;
  config.max_period = keywords.number("t_max_period", config.max_period);
  config.position_gain = keywords.number("t_weight_pos_embed", config.position_gain);

  const double waveform_channels = keywords.number("channels_time", 0);
  if (waveform_channels != 0 && waveform_channels != static_cast<double>(config.channels))
    keywords.refuse("channels_time");
  if (keywords.number("norm_starts", 4) < static_cast<double>(config.depth)) keywords.refuse("norm_starts");
  keywords.refuse_the_rest();
  return config;
}

/// No list but an empty one can be run, so a list's items are not kept.
nlohmann::json keyword_in(const Yaml& yaml, const std::string& path) {
  const auto node = yaml.get(path, YAML::Node());
  if (!node.IsScalar()) return node.size() == 0 ? nlohmann::json() : nlohmann::json("a list");
  if (double number = 0; YAML::convert<double>::decode(node, number)) return number;
  if (bool truth = false; YAML::convert<bool>::decode(node, truth)) return truth;
  return node.Scalar();
}

htdemucs::Config htdemucs_config_from(const Yaml& yaml) {
  if (!yaml.has("htdemucs")) throw Error("its config has no `htdemucs` section");
  const MsstSettings msst = read_msst_settings(yaml);
  nlohmann::json keywords{{"sources", read_stem_names(yaml, "training.instruments")},
                          {"audio_channels", yaml.get("training.channels", 2)},
                          {"samplerate", yaml.get("training.samplerate", msst.rate)},
                          {"segment", yaml.required<double>("training.segment")}};
  for (const std::string& name : yaml.keys("htdemucs")) keywords[name] = keyword_in(yaml, "htdemucs." + name);
  keywords.erase("use_train_segment");  // MSST gives it whole segments only
  htdemucs::Config config = htdemucs_config_from(DemucsKeywords(std::move(keywords)));
  config.overlap = msst.overlap;
  config.track_normalised = msst.track_normalised;
  return config;
}

}  // namespace

bool is_htdemucs(const NamedTensors& tensors) {
  return tensors.contains("tencoder.0.conv.weight") && has_prefix(tensors, "crosstransformer.");
}

ImportedConfig read_htdemucs_config(const ConfigSources& sources) {
  if (!sources.class_name.empty() && !sources.class_name.ends_with(".HTDemucs"))
    throw Error(concat("is a ", printable(sources.class_name.substr(0, 80)), ", which is not supported"));
  const htdemucs::Config config = reading_json("its list of keywords", [&] {
    if (sources.keywords.is_object()) return htdemucs_config_from(DemucsKeywords(sources.keywords));
    return htdemucs_config_from(sources.needed_yaml());
  });
  config.validate();
  return {config.to_json()};
}

}  // namespace unbraid
