#pragma once

#include <memory>

#include "dsp/base/function_ref.h"
#include "dsp/signal/audio_buffer.h"

struct soxr;

namespace unbraid {

/// Resamples a stereo stream, for a device that cannot run at the song's rate. At equal rates it changes
/// nothing.
class RateConverter {
 public:
  RateConverter(int from_rate, int to_rate);

  /// Fills `out`, calling `produce` to fill a view with more of the input as often as that takes.
  void pull(AudioView out, FunctionRef<void(AudioView)> produce);

 private:
  struct Delete {
    void operator()(soxr* resampler) const;
  };

  std::unique_ptr<soxr, Delete> resampler_;
  AudioBuffer input_;
  Frame used_;
};

}  // namespace unbraid
