#pragma once

#include "dsp/music/beat_grid.h"

// Counting in bars. These need a grid with beats. Beyond either end, the grid's meter carries on.

namespace unbraid {

struct BarPlace {
  int bar = 1;   // 1 starts at the first bar line, so a pick-up is in bar 0
  int beat = 0;  // 0 is the downbeat

  bool operator==(const BarPlace&) const = default;
};

/// `beat` is a place in the grid's beats, and may lie outside them.
BarPlace bar_place(const BeatGrid& grid, int beat);

/// The beat on which a bar starts.
int first_beat_of(const BeatGrid& grid, int bar);

/// The last beat at or before a time, and the first at or after it. A beat within a millisecond is at it.
int beat_until(const BeatGrid& grid, double seconds);
int beat_from(const BeatGrid& grid, double seconds);

}  // namespace unbraid
