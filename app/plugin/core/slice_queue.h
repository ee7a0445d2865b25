#pragma once

#include <optional>

#include "app/plugin/core/format.h"
#include "dsp/base/ring.h"

namespace unbraid::plugin {

struct Slice {
  Index pass = 0;  // slices of one pass follow each other without a gap
  Frame position = 0;
  bool offline = false;
  ConstAudioView audio;  // at most kSliceFrames long

  FrameRange range() const { return {position, position + audio.frames()}; }
};

/// Carries slices from one thread to another. After construction it never allocates, locks or waits.
class SliceQueue {
 public:
  SliceQueue(int channels, Frame capacity);

  /// Writer only. False, and nothing is added, if the slice does not fit.
  bool push(const Slice& slice);

  /// Reader only. The audio is valid until the next call.
  std::optional<Slice> pop();

 private:
  Ring<Slice> labels_;
  Ring<float> samples_;
  AudioBuffer popped_;
};

}  // namespace unbraid::plugin
