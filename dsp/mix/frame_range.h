#pragma once

#include <algorithm>

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

/// The frames [start, end).
struct FrameRange {
  Frame start = 0;
  Frame end = 0;

  Frame length() const { return end - start; }
  bool empty() const { return end <= start; }
  bool contains(Frame frame) const { return frame >= start && frame < end; }
  bool overlaps(FrameRange other) const { return !within(other).empty(); }

  /// The part that lies in `bounds`.
  FrameRange within(FrameRange bounds) const {
    const Frame first = std::max(start, bounds.start);
    return {first, std::max(first, std::min(end, bounds.end))};
  }

  bool operator==(const FrameRange&) const = default;
};

}  // namespace unbraid
