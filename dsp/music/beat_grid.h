#pragma once

#include <vector>

namespace unbraid {

/// More than a day of beats at 300 BPM.
constexpr int kMaxBeats = 500'000;
constexpr int kMaxMeter = 16;

/// Where a song's beats and bars fall. It has either no beats, for a song with no tempo, or at least two.
struct BeatGrid {
  std::vector<double> beats;   // seconds, rising, from 0 on
  std::vector<int> downbeats;  // places in `beats`, rising. A bar may be longer or shorter than the meter
  int meter = 4;               // beats in the usual bar
  double bpm = 0;              // exact if steady, and otherwise the usual tempo
  bool steady = false;         // whether the beats are evenly spaced, at just that tempo

  /// Even beats through all of [0, seconds), with a bar line at the time `downbeat`.
  static BeatGrid regular(double bpm, double downbeat, int meter, double seconds);

  bool empty() const { return beats.empty(); }
  std::vector<double> downbeat_times() const;

  // These two undo each other, and need beats. Beyond either end, the tempo there carries on.

  /// A place in `beats`, with a fraction.
  double beat_at(double seconds) const;
  double time_of(double beat) const;

  /// Throws an Error if the grid breaks a rule above. For one that was read from a file.
  void validate() const;

  bool operator==(const BeatGrid&) const = default;
};

}  // namespace unbraid
