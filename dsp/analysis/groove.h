#pragma once

#include <span>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

/// How a song sounds against one choice of beats. Each figure is about 1 for fully, and 0 for not at all.
/// The last four fall below 0 where the song speaks against the choice.
struct Groove {
  double on_beat = 0;          // the beats are stressed
  double silence = 0;          // hardly any of them sounds
  double backbeat = 0;         // the snare drum is on every second beat, and less on the others
  double crowding = 0;         // notes come faster than four to a beat
  double bareness = 0;         // as from a metronome, every beat sounds, and nothing sounds between them
  double halving = 0;          // the beats are divided in two rather than in three
  double kick_on_beats = 0;    // the kick drum is surer on a beat than anywhere between
  double chords_on_beats = 0;  // the harmony changes on the beats rather than half-way between them
  double chords_on_bars = 0;   // it changes most at one place in a bar
};

/// `beats` are two or more frames.
Groove groove_of(std::span<const double> beats, const Accents& accents);
/// That figure alone.
double backbeat_of(std::span<const double> beats, const Accents& accents);

}  // namespace unbraid::analysis
