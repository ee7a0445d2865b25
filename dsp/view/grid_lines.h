#pragma once

#include <vector>

#include "dsp/music/bars.h"
#include "dsp/view/viewport.h"

namespace unbraid {

struct GridLine {
  Frame frame = 0;
  BarPlace place;
  bool numbered = false;
};

/// The lines of a beat grid that a view has room for: every beat, every bar, or every second, fourth or so
/// bar. They are what is drawn, and what the pointer and the keys snap to.
class GridLines {
 public:
  /// The grid has beats, and must outlive it.
  GridLines(const BeatGrid& grid, int rate, const Viewport& view);

  /// Those in view, from the last numbered one before it, since that number may reach into it.
  std::vector<GridLine> visible() const;

  /// The nearest line if that is within the pointer's reach, and otherwise `frame`.
  Frame snapped(Frame frame) const;
  /// The nearest line that is later, or earlier. Failing that, the song's end or its start.
  Frame after(Frame frame) const;
  Frame before(Frame frame) const;

 private:
  Frame frame_of(int beat) const;
  /// The beat of the last line at or before `beat`, when lines are so many bars apart.
  int line_until(int beat, int bars) const;
  int next_line(int beat) const;

  const BeatGrid& grid_;
  int rate_;
  Viewport view_;
  int bars_per_line_ = 0;  // 0: a line for each beat
  int bars_per_number_ = 1;
};

}  // namespace unbraid
