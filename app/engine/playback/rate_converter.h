#pragma once

#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/signal/audio_buffer.h"
#include "dsp/signal/resampler.h"

namespace unbraid {

/// Resamples a stereo stream, for a device that cannot run at the song's rate. At equal rates it changes
/// nothing.
class RateConverter {
 public:
  RateConverter(int from_rate, int to_rate);

  /// Fills `out`, calling `produce` to fill a view with more of the input as often as that takes.
  void pull(AudioView out, FunctionRef<void(AudioView)> produce);

 private:
  std::vector<Resampler> channels_;
  AudioBuffer input_{2, 256};
};

}  // namespace unbraid
