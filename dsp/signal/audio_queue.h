#pragma once

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

/// Audio that waits between two stages on one thread. It allocates only to grow past its longest so far.
class AudioQueue {
 public:
  explicit AudioQueue(int channels) : storage_(channels, 0) {}

  Frame frames() const { return frames_; }
  /// All that waits, oldest first. Adding to the queue invalidates it.
  AudioView view() { return storage_.view().frame_range(first_, frames_); }

  /// Adds `count` unspecified frames, and returns them to be filled.
  AudioView extend(Frame count);
  void append(ConstAudioView audio) { copy(audio, extend(audio.frames())); }

  /// Removes the oldest `count` frames.
  void drop(Frame count);

 private:
  AudioBuffer storage_;
  Frame first_ = 0;
  Frame frames_ = 0;
};

}  // namespace unbraid
