#pragma once

#include <array>

#include "dsp/analysis/features.h"
#include "dsp/analysis/notes.h"

namespace unbraid::analysis {

/// How far from its place in the grid, in frames, a note still counts as on it.
constexpr double kOnTime = 3;

/// A song's onsets, each against what surrounds it, so that a quiet verse counts as much as a chorus.
struct Accents {
  /// Frame by frame. A usual note is about 1, and a player who is only bleed in a stem stays far below that.
  std::array<Series, kPlayers> players;
  /// All of them together, by how well each tends to mark the beat.
  Series pulse;
  /// The same with changes of harmony, which tell the beat from the off-beat.
  Series stress;
  /// From 0 to 1: whether instruments hold notes, as they do in little speech and in no noise.
  double accompaniment = 0;
};

Accents find_accents(const Features& features, const Notes& notes);

}  // namespace unbraid::analysis
