#pragma once

#include <span>

#include "dsp/analysis/features.h"

namespace unbraid::analysis {

/// From 0 to 1: how far what is played after some moment differs from what was played before it.
struct Change {
  float chord = 0;
  float bass = 0;
};

/// Compares the `reach` frames on each side of `frame`. It names no notes, so the tuning may wander.
Change change_at(std::span<const PitchFrame> pitches, double frame, double reach);

}  // namespace unbraid::analysis
