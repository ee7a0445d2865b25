#pragma once

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

/// Turns NaN and infinity into silence, and returns how many samples that changed.
std::int64_t zero_non_finite(AudioView audio);

}  // namespace unbraid
