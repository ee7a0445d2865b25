#pragma once

#include <array>
#include <optional>
#include <vector>

#include "dsp/analysis/features.h"

namespace unbraid::analysis {

/// How strongly each pitch class sounds.
using Chroma = std::array<float, kPitchClasses>;

/// Cents from A = 440 Hz. None unless the song holds pitches that keep to a scale, which speech does not.
std::optional<double> find_tuning(const Features& features);

/// The cosine of the angle between two, or 0 if either is silent.
float likeness(const Chroma& first, const Chroma& second);
float total_of(const Chroma& chroma);

/// What the band plays over some time.
struct Sound {
  Chroma notes{};
  Chroma bass{};
};

/// A song's notes, named by its own tuning. The features must outlive it.
class Notes {
 public:
  Notes(const Features& features, double tuning_cents);

  /// The mean between two times in seconds. Outside the song lies silence.
  Sound between(double start, double end) const;
  /// The singer's mean over the song.
  Chroma sung() const;

  /// From 0 to 1: how far the harmony in the `reach` seconds after `time` differs from that before it.
  float change_at(double time, double reach) const;

 private:
  Chroma in_semitones(const FineChroma& fine) const;

  const Features& features_;
  double tuning_;      // semitones
  FineChroma shares_;  // of each fine step that goes to its nearest note
  std::array<int, FineChroma().size()> nearest_;
};

}  // namespace unbraid::analysis
