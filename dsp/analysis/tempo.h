#pragma once

#include <vector>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

constexpr double kSlowestBpm = 50;
constexpr double kFastestBpm = 220;

/// The tempo is measured once in so many frames.
constexpr Index kTempoStride = 100;

/// Turns a period in frames into beats a minute, and back.
constexpr double per_minute(double value) {
  return 60 * kFrameRate / value;
}

/// A stretch of a song in which the tempo may drift, but does not jump.
struct Passage {
  Index first = 0;  // frames
  Index end = 0;
  Series
      periods;  // frames a beat, at every kTempoStride from the first. It may be a multiple of the true one
};

/// How strongly a song repeats at each tempo, from second to second.
class Tempogram {
 public:
  explicit Tempogram(const Accents& accents, const Workers& workers = {});

  /// They cover the song.
  std::vector<Passage> passages() const;
  /// At each step of a passage: from about 0 for no repetition at its period times `ratio`, up to 1.
  Series salience_along(const Passage& passage, double ratio = 1) const;

 private:
  std::vector<int> likeliest_path() const;

  Index frames_;
  std::vector<Series> saliences_;  // [step][tempo]
};

}  // namespace unbraid::analysis
