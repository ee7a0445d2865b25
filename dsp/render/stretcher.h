#pragma once

#include <memory>

#include "dsp/signal/audio_queue.h"

namespace RubberBand {
class RubberBandStretcher;
}

namespace unbraid {

/// A stream is fed in blocks of at most this many frames. What comes out depends on where they are cut.
constexpr Frame kRenderBlock = 1024;

/// Changes the speed and the pitch of a stream, each without the other, and takes out its own delay: frame
/// `n` of the input comes out at `n / speed`. With nothing to change, it gives back the samples as they are.
class Stretcher {
 public:
  Stretcher(int rate, int channels, double speed, double semitones);
  ~Stretcher();
  Stretcher(Stretcher&&) noexcept;

  void push(ConstAudioView block);
  Frame available() const { return waiting_.frames(); }
  /// Takes no more than is available.
  void pull(AudioView out);

 private:
  void process(ConstAudioView block);

  std::unique_ptr<RubberBand::RubberBandStretcher> engine_;
  Frame to_drop_ = 0;
  AudioBuffer retrieved_;
  AudioQueue waiting_;
};

}  // namespace unbraid
