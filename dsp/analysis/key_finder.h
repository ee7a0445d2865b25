#pragma once

#include <optional>
#include <span>

#include "dsp/analysis/notes.h"
#include "dsp/music/chord.h"

namespace unbraid::analysis {

struct FoundKey {
  Key key;
  double confidence = 0;
};

/// The one key that best suits the whole song. None if it has fewer than three different notes.
std::optional<FoundKey> find_key(const Notes& notes, std::span<const ChordSpan> chords, double seconds);

}  // namespace unbraid::analysis
