#pragma once

#include <optional>

#include "dsp/mix/frame_range.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// A stretch of a recording, in seconds, as a user asks for it.
struct Excerpt {
  double start = 0;
  std::optional<double> end;

  /// Throws an Error of the kind `usage`.
  void validate() const;
  bool is_whole() const { return start == 0 && !end; }
  /// How much of it lies within a recording of that length.
  double seconds_of(double whole) const;
  /// Throws if none of it lies within the recording.
  FrameRange frames_of(const AudioShape& recording) const;
};

}  // namespace unbraid
