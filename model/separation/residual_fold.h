#pragma once

#include "dsp/signal/audio_buffer.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// The fold measures levels over blocks of this many frames.
constexpr Frame kFoldBlock = 256;

/// Makes stems sum to their mix, and makes them silent where it is, channel by channel. What a network lost
/// or invented goes to the stems by their share of the energy, so a quiet stem stays quiet.
///
/// `mix` and `stems` hold whole blocks. The first and the last are context only, so `folded` is two blocks
/// shorter. A block's result depends on nothing but it and its two neighbours. Never allocates.
void fold_residual(ConstAudioView mix, ConstAudioView stems, AudioView folded);

}  // namespace unbraid
