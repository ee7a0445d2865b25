#pragma once

#include <vector>

#include "model/masknet/spectrum.h"

// The network's input is made in two steps: one for which columns can be shared between threads, and one that
// takes them in order. Neither looks at a later column.

namespace unbraid::masknet {

/// For each row: its power against the recent level and against its own past; its stereo width; its height;
/// the steps in phase from the column before and from the bin below; its balance; its amplitude; and where in
/// the window its energy lies. A network with plain masks reads only the first eight.
constexpr Index kFeatures = 12;

/// Writes the phase steps into `features`, [kRows, kFeatures], and sums in the place of the others.
void measure_column(ConstMatrixView column, ConstMatrixView previous, MatrixView features);

/// Turns those sums into features.
class FeatureTracker {
 public:
  FeatureTracker();

  void next(MatrixView features);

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

  TrailingMean level_{1};
  TrailingMean log_power_{kRows};
  std::array<float, kRows> heights_{};
};

}  // namespace unbraid::masknet
