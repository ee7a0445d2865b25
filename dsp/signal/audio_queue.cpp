#include "dsp/signal/audio_queue.h"

#include <utility>

namespace unbraid {

AudioView AudioQueue::extend(Frame count) {
  const Frame needed = frames_ + count;
  if (first_ + needed > storage_.frames()) {
    // With twice the room that is needed, what waits never overlaps the front, to which it moves.
    if (2 * needed > storage_.frames()) {
      AudioBuffer larger(storage_.channels(), 2 * needed);
      copy(view(), larger.view().frame_range(0, frames_));
      storage_ = std::move(larger);
    } else {
      copy(view(), storage_.view().frame_range(0, frames_));
    }
    first_ = 0;
  }
  frames_ = needed;
  return view().frame_range(needed - count, count);
}

void AudioQueue::drop(Frame count) {
  assert(count >= 0 && count <= frames_);
  first_ += count;
  frames_ -= count;
}

}  // namespace unbraid
