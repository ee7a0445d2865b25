#pragma once

#include <span>
#include <vector>

#include "dsp/analysis/features.h"
#include "dsp/signal/stft.h"

namespace unbraid::analysis {

/// A peak of the spectrum that stands clear of the noise around it.
struct Partial {
  float pitch = 0;      // as MIDI numbers notes, with a fraction
  float amplitude = 0;  // RMS
  float own = 0;        // what is left of that without the overtones of lower notes
  bool held = false;    // whether the frame before had it too, at the same pitch
};

/// Finds the partials of one part, frame after frame.
class PartialFinder {
 public:
  static constexpr Index kWindow = 4096;

  PartialFinder();

  /// Takes the kWindow samples around the next frame. The result rises in pitch, and lasts until the next
  /// call.
  std::span<const Partial> advance(std::span<const float> samples);

 private:
  void pick_peaks();
  void discount_overtones();

  Stft stft_;
  RealFft fft_;
  std::vector<Partial> partials_;
  std::vector<Partial> earlier_;
};

void add_notes(std::span<const Partial> partials, FineChroma& notes);
void add_intonation(std::span<const Partial> partials, Intonation& intonation);
void find_bass_note(std::span<const Partial> partials, PitchFrame& frame);

}  // namespace unbraid::analysis
