#include "dsp/view/grid_lines.h"

#include <bit>
#include <cmath>

namespace unbraid {
namespace {

// In pixels.
constexpr double kClosestBeats = 14;
constexpr double kClosestBars = 5;
constexpr double kClosestNumbers = 40;
constexpr double kSnapReach = 12;

/// The power of two bars that spans so many pixels.
int bars_spanning(double pixels, double pixels_per_bar) {
  constexpr double kMostBars = 1 << 20;
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::clamp(std::ceil(pixels / pixels_per_bar), 1.0, kMostBars))));
}

}  // namespace

GridLines::GridLines(const BeatGrid& grid, int rate, const Viewport& view)
    : grid_(grid), rate_(rate), view_(view) {
  const double beat_seconds =
      (grid.beats.back() - grid.beats.front()) / static_cast<double>(grid.beats.size() - 1);
  const double pixels_per_beat = beat_seconds * rate / view.frames_per_pixel();
  if (pixels_per_beat < kClosestBeats)
    bars_per_line_ = bars_spanning(kClosestBars, pixels_per_beat * grid.meter);
  bars_per_number_ = bars_spanning(kClosestNumbers, pixels_per_beat * grid.meter);
}

Frame GridLines::frame_of(int beat) const {
  return std::llround(grid_.time_of(beat) * rate_);
}

int GridLines::line_until(int beat, int bars) const {
  if (bars == 0) return beat;
  const int bar = bar_place(grid_, beat).bar;
  return first_beat_of(grid_, bar - ((bar - 1) % bars + bars) % bars);
}

int GridLines::next_line(int beat) const {
  return bars_per_line_ == 0 ? beat + 1 : first_beat_of(grid_, bar_place(grid_, beat).bar + bars_per_line_);
}

std::vector<GridLine> GridLines::visible() const {
  const FrameRange shown = view_.visible();
  const auto most = static_cast<std::size_t>(view_.width()) + 100;  // beats may be far closer than is usual
  std::vector<GridLine> lines;
  int beat = line_until(beat_until(grid_, static_cast<double>(shown.start) / rate_), bars_per_number_);
  for (; frame_of(beat) <= shown.end && lines.size() < most; beat = next_line(beat)) {
    const BarPlace place = bar_place(grid_, beat);
    const bool numbered = place.beat == 0 && place.bar >= 1 && (place.bar - 1) % bars_per_number_ == 0;
    lines.push_back({frame_of(beat), place, numbered});
  }
  return lines;
}

Frame GridLines::after(Frame frame) const {
  const int line = line_until(beat_until(grid_, static_cast<double>(frame) / rate_), bars_per_line_);
  return std::clamp<Frame>(frame_of(next_line(line)), 0, view_.song_frames());
}

Frame GridLines::before(Frame frame) const {
  const int line = line_until(beat_from(grid_, static_cast<double>(frame) / rate_) - 1, bars_per_line_);
  return std::clamp<Frame>(frame_of(line), 0, view_.song_frames());
}

Frame GridLines::snapped(Frame frame) const {
  if (frame <= 0 || frame >= view_.song_frames()) return frame;
  const Frame later = after(frame);
  const Frame earlier = before(later);
  const Frame nearest = later - frame < frame - earlier ? later : earlier;
  return std::abs(view_.x_of(nearest) - view_.x_of(frame)) <= kSnapReach ? nearest : frame;
}

}  // namespace unbraid
