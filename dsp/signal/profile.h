#pragma once

#include <stop_token>
#include <string>
#include <vector>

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

/// For each channel, the mean square of each run of `hop` frames. Silence fills out the last.
std::vector<std::vector<float>> mean_squares(AudioSource& source, Frame hop);

}  // namespace unbraid
