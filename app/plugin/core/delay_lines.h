#pragma once

#include <vector>

#include "app/plugin/core/format.h"

// Neither class allocates after construction.

namespace unbraid::plugin {

/// The latest `capacity` frames of a signal, by position.
class AudioHistory {
 public:
  AudioHistory(int channels, Frame capacity) : audio_(channels, capacity) {}

  void write(Frame position, ConstAudioView audio);
  void read(Frame position, AudioView out) const;
  void clear() { silence(audio_); }

 private:
  AudioBuffer audio_;
};

/// Holds the mixer's settings back by as long as the audio. A host sends automation in time with the
/// plugin's input, so it would otherwise act on audio from before the point at which it was drawn.
class StripDelay {
 public:
  explicit StripDelay(Frame delay);

  /// Takes the settings for the next `frames` of input, and returns those for the output.
  const StemStrips& step(const StemStrips& strips, Frame frames);

  /// Makes `strips` apply to all that is on its way.
  void overtake(const StemStrips& strips);

 private:
  static constexpr Frame kCellFrames = 64;

  StemStrips& cell(Frame position);

  Frame delay_;
  Frame clock_ = 0;
  Frame last_change_ = 0;
  StemStrips latest_;
  std::vector<StemStrips> cells_;
};

}  // namespace unbraid::plugin
