#pragma once

#include <span>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

/// How a song sounds against one choice of beats. Each figure is 0 for not at all, and about 1 for fully.
struct Groove {
  double on_beat = 0;       // the beats are stressed
  double backbeat = 0;      // as backbeat_of gives it
  double division = 0;      // something is played between the beats
  double evenness = 0;      // what is played half-way between the beats is as strong as they are
  double sameness = 0;      // each player is just the same there, and plays no more, as a metronome does
  double crowding = 0;      // notes come faster than four to a beat
  double lean = 0;          // more is played late in a beat than early; below 0 for the opposite
  double kick_between = 0;  // the kick drum falls half-way between the beats
  double bars_repeat = 0;   // the kick and snare drums play the same again after three beats or four
  double off_pace = 0;      // the cymbals and instruments play far more or fewer notes than one to a beat
};

/// `beats` are two or more frames.
Groove groove_of(std::span<const double> beats, const Accents& accents);

/// From 0 to about 1: the snare drum is on every second beat, and less on the others.
double backbeat_of(std::span<const double> beats, const Accents& accents);

}  // namespace unbraid::analysis
