#pragma once

#include "model/masknet/timeline.h"
#include "model/weights/weights.h"

namespace unbraid::masknet {

/// Gathers the harmonics of 160 pitches from 70 to 700 Hz, convolves over pitch and time, and adds the result
/// back to the rows that it came from.
class Harmonic {
 public:
  static constexpr Index kSquareLayers = 2;

  Harmonic(const Weights& weights, Index channels);

  /// In place.
  void apply(TensorView x, Timeline& timeline) const;

 private:
  std::vector<float> gather_;   // [pitches, kLinearRows]
  std::vector<float> scatter_;  // [kLinearRows, pitches]
  ChannelScale norm_;
  SquareLayer first_;
  SquareLayer second_;
  Convolution out_;
};

}  // namespace unbraid::masknet
