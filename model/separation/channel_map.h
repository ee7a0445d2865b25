#pragma once

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

/// Mono or stereo to the network's two channels.
void to_network_channels(ConstAudioView mix, AudioView stereo);

/// The network's stereo stems to as many mono or stereo stems.
void from_network_channels(ConstAudioView stereo_stems, AudioView stems);

}  // namespace unbraid
