#include "app/plugin/core/format.h"

#include <algorithm>

namespace unbraid::plugin {

void add_as_plugin_stems(std::span<const std::string> names, ConstAudioView from, AudioView to) {
  const int channels = to.channels() / kStems;
  for (int stem = 0; stem < std::ssize(names); ++stem) {
    const auto* const known = std::ranges::find(kStemNames, names[stem]);
    const int target = known != kStemNames.end() ? static_cast<int>(known - kStemNames.begin()) : kOtherStem;
    add(from.channel_range(stem * channels, channels), to.channel_range(target * channels, channels));
  }
}

}  // namespace unbraid::plugin
