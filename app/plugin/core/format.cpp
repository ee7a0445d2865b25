#include "app/plugin/core/format.h"

namespace unbraid::plugin {

void add_as_plugin_stems(const StemLayout& layout, ConstAudioView from, AudioView to) {
  const int channels = to.channels() / kStems;
  for (int leaf = 0; leaf < layout.leaf_count(); ++leaf) {
    const auto bus = static_cast<int>(layout.leaf(leaf).role);
    add(from.channel_range(leaf * channels, channels), to.channel_range(bus * channels, channels));
  }
}

}  // namespace unbraid::plugin
