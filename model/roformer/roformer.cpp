#include "model/roformer/roformer.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/layers/rms_norm.h"
#include "model/roformer/bands.h"
#include "model/separation/wanted_stems.h"

namespace unbraid::roformer {
namespace {

/// Five times the most that a published model needs. At the longest chunk it is 8 GiB.
constexpr Index kMaxFloatsPerColumn = Index{1} << 18;

/// They are read, not worked out, because a half-precision file holds them rounded and was scored so.
std::vector<float> turns_of(const Weights& first_transformer) {
  const Weights rotary = first_transformer / "layers.0.0.rotary_embed";
  return rotary.values("freqs", {rotary.rows_of("freqs")});
}

/// Adds `x` to the sum of the earlier layers' outputs, and that sum to `x`.
void add_earlier_outputs(TensorView x, TensorView sum, bool is_first, Workspace& workspace) {
  workspace.for_each(x.height, [&](Index y, Workspace&) {
    activate(Activation::none, x.row(y), is_first ? MatrixView() : sum.row(y), sum.row(y));
    activate(Activation::none, x.row(y), sum.row(y), x.row(y));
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
          .remainder = config.remainder,
          .joining = Joining::msst,
          .longest_chunk = config.longest_chunk()};
}

void skip_unwanted_estimators(const Config& config, const Weights& estimators,
                              std::span<const Index> wanted) {
  const auto is_read = [&](Index number) {
    return std::ranges::count(wanted, number - config.first_estimator) > 0;
  };
  Index stored = 0;
  for (; estimators.has_module(std::to_string(stored)); ++stored) {
    if (!is_read(stored)) estimators.skip(std::to_string(stored));
  }
  if (config.remainder.empty() && stored != std::ssize(config.stems))
    throw Error(concat("has estimators for ", stored, " stems, but its config names ", config.stems.size()));
}

Roformer::Roformer(Kind kind, const Config& config, const NamedTensors& tensors,
                   const NetworkOptions& options)
    : Roformer(kind, config, Weights(tensors, options.precision), options) {}

Roformer::Roformer(Kind kind, const Config& config, const Weights& weights, const NetworkOptions& options)
    : info_(describe(config)),
      channels_(static_cast<int>(config.channels())),
      skip_connection_(config.skip_connection),
      spectrum_(config, plan_bands(kind, config, weights)),
      split_(weights / "band_split", spectrum_.band_values()) {
  read_layers(kind, weights);
  if (floats_per_column() > kMaxFloatsPerColumn) {
    throw Error(concat("is too wide: it needs ", floats_per_column(),
                       " values for each column, and the limit is ", kMaxFloatsPerColumn));
  }
  read_estimators(config, weights, options);
  weights.check_all_used();
  const Index stem_samples = std::ssize(info_.stems) * kNetworkChannels * config.chunk_frames;
  const Index floats = spectrum_.columns_for(config.chunk_frames) * floats_per_column() + stem_samples;
  info_.chunk_bytes = floats * Index{sizeof(float)};
}

void Roformer::read_layers(Kind kind, const Weights& weights) {
  const Index channels = split_.channels();
  const std::vector<float> time_turns = turns_of(weights / "layers.0.0");
  const std::vector<float> band_turns = turns_of(weights / "layers.0.1");
  for (bool is_last = false; !is_last;) {
    const Weights layer = weights / "layers" / std::ssize(layers_);
    is_last = !weights.has_module(concat("layers.", layers_.size() + 1));
    std::vector<float> time_gains;
    std::vector<float> band_gains;
    if (kind == Kind::mel_band) {
      time_gains = rms_gains(layer / "0.norm", channels);
      band_gains = rms_gains(layer / "1.norm", channels);
    } else if (is_last) {
      band_gains = rms_gains(weights / "final_norm", channels);
    }
    layers_.push_back({.along_time = {layer / 0, channels, time_turns, std::move(time_gains)},
                       .across_bands = {layer / 1, channels, band_turns, std::move(band_gains)}});
  }
}

void Roformer::read_estimators(const Config& config, const Weights& weights, const NetworkOptions& options) {
  const Weights estimators = weights / "mask_estimators";
  const std::vector<Index> wanted = keep_wanted_stems(info_, options);
  for (const Index stem : wanted)
    estimators_.emplace_back(estimators / (config.first_estimator + stem), spectrum_.band_values(),
                             split_.channels());
  skip_unwanted_estimators(config, estimators, wanted);
}

/// The spectrum and one stem's masks, the tokens, and what two threads need for a band each.
Index Roformer::floats_per_column() const {
  Index floats = split_.bands() * split_.channels() * (skip_connection_ ? 2 : 1);
  for (const ColumnRun& band : spectrum_.band_values()) floats += 2 * band.count;
  Index per_token = 0;
  for (const Layer& layer : layers_)
    per_token =
        std::max({per_token, layer.along_time.floats_per_token(), layer.across_bands.floats_per_token()});
  return floats + 2 * per_token;
}

void Roformer::transform(TensorView tokens, Workspace& workspace) const {
  const Tensor earlier =
      skip_connection_ ? workspace.tensor(tokens.height, tokens.width, tokens.channels) : Tensor();
  for (std::size_t number = 0; number < layers_.size(); ++number) {
    if (skip_connection_ && number > 0) add_earlier_outputs(tokens, earlier, number == 1, workspace);
    layers_[number].along_time.apply(tokens.transposed(), workspace);
    workspace.end_stage("along time");
    layers_[number].across_bands.apply(tokens, workspace);
    workspace.end_stage("across bands");
  }
}

void Roformer::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  for (int first = 0; first < kNetworkChannels; first += channels_) {
    const Tensor spectrum = spectrum_.analyse(mix.channel_range(first, channels_), workspace);
    workspace.end_stage("STFT");
    const Tensor tokens = split_.apply(spectrum.pixels(), workspace);
    workspace.end_stage("band split");
    transform(tokens, workspace);
    for (int stem = 0; stem < std::ssize(estimators_); ++stem) {
      const Tensor masks = estimators_[stem].apply(tokens, workspace);
      workspace.end_stage("masks");
      spectrum_.synthesise(spectrum.pixels(), masks.pixels(),
                           stems.channel_range(stem * kNetworkChannels + first, channels_), workspace);
      workspace.end_stage("STFT");
    }
  }
}

}  // namespace unbraid::roformer
