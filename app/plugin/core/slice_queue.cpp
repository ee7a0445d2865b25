#include "app/plugin/core/slice_queue.h"

namespace unbraid::plugin {

// The labels run out first only if the slices average less than 8 frames.
SliceQueue::SliceQueue(int channels, Frame capacity)
    : labels_(capacity / 8), samples_(channels * capacity), popped_(channels, kSliceFrames) {}

bool SliceQueue::push(const Slice& slice) {
  const ConstAudioView audio = slice.audio;
  if (labels_.writable() == 0 || samples_.writable() < audio.channels() * audio.frames()) return false;
  for (int channel = 0; channel < audio.channels(); ++channel) samples_.push(audio[channel]);
  return labels_.push({&slice, 1});
}

std::optional<Slice> SliceQueue::pop() {
  Slice slice;
  if (!labels_.pop({&slice, 1})) return std::nullopt;
  const AudioView audio = popped_.view().frame_range(0, slice.audio.frames());
  for (int channel = 0; channel < audio.channels(); ++channel) samples_.pop(audio[channel]);
  slice.audio = audio;
  return slice;
}

}  // namespace unbraid::plugin
