#pragma once

#include <stop_token>
#include <string>

#include "dsp/signal/audio_source.h"

namespace unbraid {

/// What must be known of a whole source before any part of it can be separated.
struct Profile {
  double mean = 0;       // of the mono downmix
  double deviation = 0;  // of the mono downmix, over n
  double rms = 0;        // of all channels, so not zero when they cancel
  std::string hash;      // of the rate, the channel count and the samples; tags and container do not count
};

/// Reads all of `source`.
Profile scan_profile(AudioSource& source, const std::stop_token& stop = {});

}  // namespace unbraid
