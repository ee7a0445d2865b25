#include "app/engine/track/cached_stems.h"

#include <algorithm>

#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// Rises with any change to the layout of a BlockFile.
constexpr int kCacheLayout = 1;

}  // namespace

std::vector<std::string> stem_entry_keys(const Model& model, const Profile& profile,
                                         const SeparationSettings& settings) {
  std::vector<std::string> keys(model.plan.stages.size());
  for (int stage = 0; stage < std::ssize(keys); ++stage)
    keys[stage] = ContentHash()
                      .add(concat(kCacheLayout, ' ', profile.hash, ' ', model.stage_key(stage, settings)))
                      .hex();
  return keys;
}

CachedStems::CachedStems(Model model, const AudioShape& song, Profile profile, SeparationSettings settings,
                         const StemCache& cache)
    : model_(std::move(model)), channels_(song.channels), profile_(std::move(profile)), settings_(settings) {
  const std::vector<std::string> keys = stem_entry_keys(model_, profile_, settings_);
  for (int stage = 0; stage < std::ssize(keys); ++stage) {
    AudioShape shape = song;
    shape.channels *= static_cast<int>(model_.plan.stages[stage].outputs.size());
    files_.push_back(std::make_unique<BlockFile>(cache, keys[stage], shape));
  }
  for (const std::string& leaf : model_.layout().leaf_ids()) places_.push_back(model_.plan.place_of(leaf));
}

bool CachedStems::has(Index block) const {
  return std::ranges::all_of(places_, [&](StemPlace place) { return files_[place.stage]->has(block); });
}

bool CachedStems::read(Index block, Frame offset, AudioView out) {
  for (int leaf = 0; leaf < std::ssize(places_); ++leaf) {
    const auto [stage, output] = places_[leaf];
    if (!files_[stage]->read_channels(block, output * channels_, offset,
                                      out.channel_range(leaf * channels_, channels_)))
      return false;
  }
  return true;
}

void CachedStems::compute(Index block, AudioSource& song, const Workers& workers) {
  if (!source_) {
    std::vector<BlockStore*> stores;
    stores.reserve(files_.size());
    for (const auto& file : files_) stores.push_back(file.get());
    source_ = model_.open(song, profile_, settings_, workers, stores);
  }
  // A stage stores the whole of any block that is read.
  source_->read(block * kTrackBlock, computed_.reshape(source_->shape().channels, 1));
  for (Index other = 0; other < blocks(); ++other) {
    if (!has(other)) return;
  }
  source_.reset();  // its workspaces are large
}

}  // namespace unbraid
