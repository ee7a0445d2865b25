#pragma once

#include <vector>

#include "dsp/io/retiming.h"
#include "dsp/music/beat_grid.h"

namespace unbraid {

/// A DAW's bars and beats, from its time zero. Each beat is a quarter note, and the first starts a bar.
struct TempoMap {
  struct Beat {
    double seconds = 0;
    double length = 0;  // in seconds
    int bar_beats = 0;  // on a downbeat, the beats of its bar; otherwise 0

    double bpm() const { return 60 / length; }
  };

  /// Where the tempo or the meter differs from the beat before. The first beat is one.
  struct Change {
    int beat = 0;
    int meter = 0;  // 0 if it stays
  };

  std::vector<Beat> beats;  // none for a song with no tempo
  double audio_start = 0;   // seconds

  std::vector<Change> changes() const;
};

/// How the time before the first downbeat is filled.
enum class LeadIn {
  short_bar,   // the audio starts at time zero, in a first bar that is as long as it takes
  whole_bars,  // the audio starts later, so that the tempo and the meter hold from time zero
};

/// For an export that lasts `seconds`, and whose time follows from the song's by `retiming`.
TempoMap make_tempo_map(const BeatGrid& grid, const Retiming& retiming, double seconds, LeadIn lead_in);

}  // namespace unbraid
