#pragma once

#include <functional>
#include <optional>

#include "dsp/mix/frame_range.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// The way that a rendering takes through a song.
struct Course {
  FrameRange range;                // after it comes silence
  std::optional<FrameRange> loop;  // it ends after the range's start, and is then repeated for ever
  bool counted_in = false;         // whether the arrangement's count-in comes first

  /// Where in the song it is, once so many of the song's frames have gone by.
  Frame position_after(Frame frames) const;
  /// How often it has gone back to the loop's start by then.
  Frame laps_after(Frame frames) const;
};

/// Reads a source along a course, with a crossfade where the loop joins.
class CourseReader {
 public:
  /// The source must outlive it.
  CourseReader(AudioSource& source, const Course& course)
      : source_(source, 0, course.range.end), loop_(course.loop), next_(course.range.start) {}

  void read_next(AudioView out);

  /// Called between the last read of a lap and the first of the next.
  std::function<void()> on_lap;

 private:
  SourceRange source_;
  std::optional<FrameRange> loop_;
  Frame next_;
  AudioBuffer tail_;  // what follows the end of the loop, which fades out under its start
  Frame tail_used_ = 0;
};

}  // namespace unbraid
