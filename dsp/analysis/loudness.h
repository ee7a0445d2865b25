#pragma once

#include <memory>
#include <stop_token>

#include "dsp/music/analysis.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Measures mono or stereo audio by EBU R128 as it arrives. Mono counts as one loudspeaker, as in FFmpeg.
class LoudnessMeter {
 public:
  LoudnessMeter(int rate, int channels);
  ~LoudnessMeter();

  void add(ConstAudioView audio);
  /// Of all that has been added.
  Loudness result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Reads all of `source`.
Loudness measure_loudness(AudioSource& source, const std::stop_token& stop = {});

}  // namespace unbraid
