#pragma once

#include <algorithm>

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

/// Part of a linear fade that lasts `length` frames, of which `done` are past. After it comes `to`.
/// Where the two are the same, so is the result. `out` may be either of them.
inline void crossfade(ConstAudioView from, ConstAudioView to, AudioView out, Frame done, Frame length) {
  for (int channel = 0; channel < out.channels(); ++channel) {
    for (Frame frame = 0; frame < out.frames(); ++frame) {
      const float left =
          static_cast<float>(std::max<Frame>(length - done - frame - 1, 0)) / static_cast<float>(length);
      out[channel][frame] = to[channel][frame] + (from[channel][frame] - to[channel][frame]) * left;
    }
  }
}

}  // namespace unbraid
