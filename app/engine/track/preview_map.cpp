#include "app/engine/track/preview_map.h"

#include <algorithm>

namespace unbraid {
namespace {

Leaves stand_in_for(const Stem& stem, const StemLayout& final) {
  for (const Leaves& leaves :
       {final.leaves_under(stem.id), final.leaves_with(stem.role), final.leaves_with(Role::other)}) {
    if (!leaves.empty()) return leaves;
  }
  return final.all_leaves();
}

}  // namespace

PreviewMap::PreviewMap(const StemLayout& preview, const StemLayout& final) {
  for (const int leaf : preview.all_leaves()) targets_.push_back(stand_in_for(preview.leaf(leaf), final));
}

bool PreviewMap::is_useful() const {
  return std::ranges::count(targets_, targets_.front()) < std::ssize(targets_);
}

void PreviewMap::apply(ConstAudioView preview, AudioView final) const {
  const int channels = preview.channels() / static_cast<int>(targets_.size());
  silence(final);
  for (int leaf = 0; leaf < std::ssize(targets_); ++leaf) {
    const float share = 1 / static_cast<float>(targets_[leaf].size());
    for (const int target : targets_[leaf])
      add(preview.channel_range(leaf * channels, channels), final.channel_range(target * channels, channels),
          share);
  }
}

}  // namespace unbraid
