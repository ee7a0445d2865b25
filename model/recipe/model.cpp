#include "model/recipe/model.h"

#include <algorithm>

#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/signal/summed_stems.h"
#include "model/recipe/averaged_stems.h"
#include "model/separation/folded_stems.h"

namespace unbraid {
namespace {

using NetworkText = FunctionRef<std::string(int network)>;

/// What a stage computes, with no name in it that a user chose. A plain first stage is just its network.
std::string describe_stage(const RecipePlan& plan, int index, NetworkText network_text) {
  const StagePlan& stage = plan.stages[index];
  std::string text;
  if (!stage.input.empty()) {
    const auto [parent, output] = plan.place_of(stage.input);
    text = concat('(', describe_stage(plan, parent, network_text), ") ", output, ' ');
  }
  if (plan.is_plain(index)) return text + network_text(plan.network_index(stage.networks().front()));
  for (const StageOutput& output : stage.outputs) {
    text += '[';
    for (const Term& term : output.terms)
      text += concat(network_text(plan.network_index(term.network)), ' ', term.stem, ' ', term.weight, ';');
    text += ']';
  }
  return text;
}

RecipePlan plan_alone(const LoadedNetwork& network) {
  return plan_model(network.name, [&](const std::string&) -> std::variant<NetworkInfo, Recipe> {
    return network.network->info();
  });
}

/// Every stage of a model, joined up, and read as its leaves.
class ModelStems final : public AudioSource {
 public:
  ModelStems(const Model& model, AudioSource& song, const Profile& profile,
             const SeparationSettings& settings, const Workers& workers, std::span<BlockStore* const> stores)
      : model_(model), song_(song), profile_(profile), settings_(settings), workers_(workers) {
    const std::vector<StagePlan>& stages = model_.plan.stages;
    for (int index = 0; index < std::ssize(stages); ++index) {
      AudioSource& computed = add_stage(index);
      BlockStore* const store = stores.empty() ? scratch_for(index, computed.shape()) : stores[index];
      stages_.push_back(store != nullptr ? &keep<BufferedStage>(computed, *store) : &computed);
    }
    for (const std::string& leaf : model_.layout().leaf_ids()) places_.push_back(model_.plan.place_of(leaf));
  }

  AudioShape shape() const override {
    AudioShape shape = song_.shape();
    shape.channels *= model_.layout().leaf_count();
    return shape;
  }

 private:
  template <class Source, class... Arguments>
  AudioSource& keep(Arguments&&... arguments) {
    return *sources_.emplace_back(std::make_unique<Source>(std::forward<Arguments>(arguments)...));
  }

  BlockStore* scratch_for(int stage, const AudioShape& shape) {
    const auto is_split = [&](const StageOutput& output) { return model_.layout().is_parent(output.id); };
    if (std::ranges::none_of(model_.plan.stages[stage].outputs, is_split)) return nullptr;
    return scratch_.emplace_back(std::make_unique<ScratchBlocks>(shape)).get();
  }

  AudioSource& input_of(const StagePlan& stage) {
    if (stage.input.empty()) return song_;
    const auto [parent, output] = model_.plan.place_of(stage.input);
    const auto count = static_cast<int>(model_.plan.stages[parent].outputs.size());
    return keep<SummedStems>(*stages_[parent], count, std::vector<Leaves>{{output}});
  }

  /// Every stage goes by the song's profile. A stem's own would have to wait for all of that stem, and would
  /// amplify the bleed in a quiet one.
  AudioSource& add_stage(int index) {
    const StagePlan& stage = model_.plan.stages[index];
    AudioSource& input = input_of(stage);
    const auto separator = [&](const std::string& name, Residual residual) {
      const LoadedNetwork& loaded = model_.networks.at(model_.plan.network_index(name));
      return std::make_unique<Separator>(loaded.network, input, profile_, settings_, workers_, residual);
    };
    if (model_.plan.is_plain(index))
      return *sources_.emplace_back(separator(stage.networks().front(), Residual::fold));
    std::vector<std::unique_ptr<Separator>> networks;
    for (const std::string& name : stage.networks()) networks.push_back(separator(name, Residual::leave));
    AudioSource& averaged = keep<AveragedStems>(stage, input, std::move(networks));
    return settings_.raw ? averaged : keep<FoldedStems>(input, averaged, workers_);
  }

  void read_inside(Frame start, AudioView out) override {
    if (stages_.size() == 1) return stages_.front()->read(start, out);
    for (Frame done = 0; done < out.frames(); done += kStageBlock)
      gather(start + done, out.frame_range(done, std::min(kStageBlock, out.frames() - done)));
  }

  /// The last stage first: its chunk starts earlier than `start`, and its parent is quickest in order.
  void gather(Frame start, AudioView out) {
    const int channels = song_.shape().channels;
    for (int stage = static_cast<int>(stages_.size()) - 1; stage >= 0; --stage) {
      if (std::ranges::count(places_, stage, &StemPlace::stage) == 0) continue;
      const AudioView outputs = buffer_.reshape(stages_[stage]->shape().channels, out.frames());
      stages_[stage]->read(start, outputs);
      for (int leaf = 0; leaf < std::ssize(places_); ++leaf) {
        if (places_[leaf].stage != stage) continue;
        copy(outputs.channel_range(places_[leaf].output * channels, channels),
             out.channel_range(leaf * channels, channels));
      }
    }
  }

  Model model_;
  AudioSource& song_;
  Profile profile_;
  SeparationSettings settings_;
  Workers workers_;
  std::vector<std::unique_ptr<BlockStore>> scratch_;
  std::vector<std::unique_ptr<AudioSource>> sources_;
  std::vector<AudioSource*> stages_;  // each one's outputs
  std::vector<StemPlace> places_;     // of each leaf
  AudioBuffer buffer_;
};

}  // namespace

Model::Model(const LoadedNetwork& network) : Model(network.name, plan_alone(network), {network}) {}

Model::Model(std::string its_name, RecipePlan its_plan, std::vector<LoadedNetwork> its_networks)
    : name(std::move(its_name)), plan(std::move(its_plan)), networks(std::move(its_networks)) {
  if (networks.empty()) return;
  if (const LoadedNetwork* const network = only_network()) {
    hash = network->hash;
    return;
  }
  ContentHash whole;
  for (int stage = 0; stage < std::ssize(plan.stages); ++stage)
    whole.add(describe_stage(plan, stage, [this](int network) { return networks[network].hash; })).add("\n");
  for (const Stem& stem : layout().stems()) whole.add(concat(stem.id, ' ', name_of(stem.role), '\n'));
  hash = whole.hex();
}

std::string Model::folder_name() const {
  if (is_plain_name(name)) return name;
  return concat("recipe-", ContentHash().add(name).hex().substr(0, 8));
}

const LoadedNetwork* Model::only_network() const {
  const bool alone = networks.size() == 1 && plan.stages.size() == 1 && plan.is_plain(0) &&
                     layout() == StemLayout(plan.networks.front().info.stems);
  return alone ? &networks.front() : nullptr;
}

std::string Model::stage_key(int stage, const SeparationSettings& settings) const {
  return describe_stage(plan, stage, [&](int index) {
    const LoadedNetwork& loaded = networks.at(index);
    // Stems that were cached when `fast` had only 16 bits keep their keys.
    const Precision arithmetic = loaded.arithmetic == Precision::int16 ? Precision::fast : loaded.arithmetic;
    return concat(loaded.back_end, loaded.back_end.empty() ? "" : " ", loaded.hash, ' ', name_of(arithmetic),
                  ' ', settings.for_network(loaded.network->info()).cache_key());
  });
}

std::string Model::cache_key(const SeparationSettings& settings) const {
  if (only_network() != nullptr) return stage_key(0, settings);
  std::string key = hash;
  for (int stage = 0; stage < std::ssize(plan.stages); ++stage)
    key += concat('\n', stage_key(stage, settings));
  return key;
}

std::string Model::job_key(const SeparationSettings& settings) const {
  Model as_asked = *this;
  std::string pins;
  for (LoadedNetwork& network : as_asked.networks) {
    network.back_end.clear();
    network.arithmetic = network.precision;
    if (network.precision == Precision::int16) pins += " int16";
  }
  return as_asked.cache_key(settings) + pins;
}

std::unique_ptr<AudioSource> Model::open(AudioSource& song, const Profile& profile,
                                         const SeparationSettings& settings, const Workers& workers,
                                         std::span<BlockStore* const> stores) const {
  return std::make_unique<ModelStems>(*this, song, profile, settings, workers, stores);
}

}  // namespace unbraid
