#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::analysis {

/// One value for each frame, or for each beat.
using Series = std::vector<float>;

/// The mean of the values within `reach` places of each.
Series moving_mean(std::span<const float> values, Index reach);

/// 0 for no values, as is the median.
double mean_of(std::span<const float> values);
double median_of(std::vector<double> values);

/// The largest value within `reach` places of `centre`, or 0 if that is larger.
float peak_near(std::span<const float> values, double centre, double reach);

/// Between two places, along a straight line. Beyond the ends lies 0.
float value_at(std::span<const float> values, double place);

/// How far from the middle one of three values, in places, the parabola through them has its top.
double vertex_offset(double before, double middle, double after);

/// 0 up to `low`, 1 from `high`, and a straight line between them.
inline double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

template <class Range>
Index place_of_largest(const Range& values) {
  return std::ranges::max_element(values) - std::ranges::begin(values);
}

}  // namespace unbraid::analysis
