#pragma once

#include <vector>

#include "model/masknet/spectrum.h"

namespace unbraid::masknet {

constexpr Index kFeatures = 8;

/// Turns columns of the spectrum, in order, into the network's input. It looks at no later column.
class FeatureTracker {
 public:
  FeatureTracker();

  /// `features` is [kRows, kFeatures]: power against the recent level and against the row's own past, stereo
  /// width, the row's height, and the steps in phase from the column before and from the bin below.
  void next(ConstMatrixView column, MatrixView features);

 private:
  /// The mean of the latest kMemory vectors.
  class TrailingMean {
   public:
    explicit TrailingMean(Index size);
    void add(std::span<const float> values);
    float operator[](Index index) const { return static_cast<float>(totals_[index] * share_); }

   private:
    static constexpr Index kMemory = 64;
    std::vector<float> history_;  // [kMemory, size]
    std::vector<double> totals_;
    Index count_ = 0;
    double share_ = 0;
  };

  void write_phase_steps(ConstMatrixView column, MatrixView features);

  TrailingMean level_{1};
  TrailingMean log_power_{kRows};
  std::array<float, kRows> heights_{};
  std::array<Complex, kLinearRows> phases_{};  // of the latest column's mid channel
};

}  // namespace unbraid::masknet
