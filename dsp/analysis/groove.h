#pragma once

#include <span>

#include "dsp/analysis/accents.h"

namespace unbraid::analysis {

/// How a song sounds against one choice of beats. Each figure is 0 for not at all, and about 1 for fully.
struct Groove {
  double on_beat = 0;   // the beats are stressed
  double backbeat = 0;  // the snare drum is on every second beat, and less on the others
  double division = 0;  // something is played between the beats
  double evenness = 0;  // what is played half-way between the beats is as strong as they are
  double crowding = 0;  // notes come faster than four to a beat
};

/// `beats` are frames.
Groove groove_of(std::span<const double> beats, const Accents& accents);

}  // namespace unbraid::analysis
