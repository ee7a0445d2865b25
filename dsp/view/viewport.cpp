#include "dsp/view/viewport.h"

#include <cmath>

namespace unbraid {

Viewport::Viewport(Frame song_frames, double width)
    : song_frames_(std::max<Frame>(song_frames, 1)),
      width_(std::max(width, 1.0)),
      length_(static_cast<double>(song_frames_)) {}

FrameRange Viewport::visible() const {
  return FrameRange{static_cast<Frame>(first_), static_cast<Frame>(std::ceil(first_ + length_))}.within(
      {0, song_frames_});
}

Frame Viewport::frame_at(double x) const {
  return std::clamp<Frame>(std::llround(first_ + x * frames_per_pixel()), 0, song_frames_);
}

double Viewport::allowed_length(double length) const {
  return std::min(std::max(length, width_ / kMaxPixelsPerFrame), static_cast<double>(song_frames_));
}

Viewport Viewport::with(double first, double length) const {
  Viewport view = *this;
  view.length_ = allowed_length(length);
  view.first_ = std::clamp(first, 0.0, static_cast<double>(song_frames_) - view.length_);
  return view;
}

Viewport Viewport::resized(double width) const {
  return Viewport(song_frames_, width).with(first_, length_);
}

Viewport Viewport::scrolled(double pixels) const {
  return with(first_ + pixels * frames_per_pixel(), length_);
}

Viewport Viewport::zoomed(double factor, double x) const {
  const double length = allowed_length(length_ / factor);
  return with(first_ + (length_ - length) * x / width_, length);
}

Viewport Viewport::showing(FrameRange range) const {
  const double length = allowed_length(static_cast<double>(range.length()));
  return with((static_cast<double>(range.start + range.end) - length) / 2, length);
}

Viewport Viewport::towards(const Viewport& target, double share) const {
  if (share >= 1) return target;
  const double length = length_ * std::pow(target.length_ / length_, share);
  const double change = target.length_ - length_;
  const double moved = std::abs(change) > length_ * 1e-6 ? (length - length_) / change : share;
  return with(std::lerp(first_, target.first_, moved), length);
}

}  // namespace unbraid
