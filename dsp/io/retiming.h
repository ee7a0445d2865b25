#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/io/tags.h"

namespace unbraid {

/// How an output's time follows from its song's. Times are the song's, in seconds.
struct Retiming {
  double start = 0;
  double end = INFINITY;
  double speed = 1;
  double lead = 0;  // seconds of the output before the song starts in it

  /// When that moment comes in the output, even if that is before its start or after its end.
  double mapped(double seconds) const { return lead + (seconds - start) / speed; }
  /// The same, but none for a moment that the output does not hold.
  std::optional<double> moved(double seconds) const;

  bool operator==(const Retiming&) const = default;
};

/// Moves all that the tags say about time. The timecode counts frames, so it needs both rates. Returns a
/// notice for each kind of thing that could not stay true, and was dropped.
std::vector<std::string> retime(Tags& tags, const Retiming& retiming, int from_rate, int to_rate);

/// Marks as chapters, which cover the whole of `seconds` and never overlap.
std::vector<Mark> as_chapters(const std::vector<Mark>& marks, double seconds);

}  // namespace unbraid
