#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "dsp/mix/frame_range.h"

// What a user has written along a song. None of it changes the sound.

namespace unbraid {

/// Of each kind.
constexpr std::size_t kMaxCues = 10'000;

/// It lasts until the next one starts.
struct Section {
  Frame start = 0;
  std::string name;

  bool operator==(const Section&) const = default;
};

struct NamedLoop {
  FrameRange range;
  std::string name;

  bool operator==(const NamedLoop&) const = default;
};

/// Times are the song's, in seconds.
struct LyricLine {
  double start = 0;
  std::optional<double> end;  // none: it lasts until the next line
  std::string text;

  bool operator==(const LyricLine&) const = default;
};

}  // namespace unbraid
