#pragma once

#include "dsp/mix/frame_range.h"

namespace unbraid {

/// Which part of a song lies across a row of pixels. It never shows more than the song.
class Viewport {
 public:
  static constexpr double kMaxPixelsPerFrame = 32;

  Viewport() = default;
  /// The whole song.
  Viewport(Frame song_frames, double width);

  Frame song_frames() const { return song_frames_; }
  double width() const { return width_; }
  double first() const { return first_; }
  double frames_per_pixel() const { return length_ / width_; }
  FrameRange visible() const;

  double x_of(Frame frame) const { return (static_cast<double>(frame) - first_) / frames_per_pixel(); }
  /// The nearest frame of the song, or its end.
  Frame frame_at(double x) const;

  /// The same frames across another width.
  Viewport resized(double width) const;
  Viewport scrolled(double pixels) const;
  /// A factor above 1 goes closer. What lies at `x` stays there.
  Viewport zoomed(double factor, double x) const;
  Viewport showing(FrameRange range) const;
  /// Part of the way to `target`, by equal ratios of zoom, about the point that the two have in common.
  Viewport towards(const Viewport& target, double share) const;

  bool operator==(const Viewport&) const = default;

 private:
  double allowed_length(double length) const;
  Viewport with(double first, double length) const;

  Frame song_frames_ = 1;
  double width_ = 1;
  double first_ = 0;
  double length_ = 1;
};

}  // namespace unbraid
