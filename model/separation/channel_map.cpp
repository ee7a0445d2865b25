#include "model/separation/channel_map.h"

#include <algorithm>

namespace unbraid {

void to_network_channels(ConstAudioView mix, AudioView stereo) {
  std::ranges::copy(mix[0], stereo[0].begin());
  std::ranges::copy(mix[mix.channels() - 1], stereo[1].begin());
}

void from_network_channels(ConstAudioView stereo_stems, AudioView stems) {
  if (stems.channels() == stereo_stems.channels()) return copy(stereo_stems, stems);
  for (int stem = 0; stem < stems.channels(); ++stem) {
    std::ranges::transform(stereo_stems[2 * stem], stereo_stems[2 * stem + 1], stems[stem].begin(),
                           [](float left, float right) { return 0.5F * (left + right); });
  }
}

}  // namespace unbraid
