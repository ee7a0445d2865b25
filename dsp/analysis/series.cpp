#include "dsp/analysis/series.h"

#include <cmath>
#include <numeric>

namespace unbraid::analysis {

Series moving_mean(std::span<const float> values, Index reach) {
  const Index count = std::ssize(values);
  Series means(count);
  double sum = 0;  // of [first, last)
  Index first = 0;
  Index last = 0;
  for (Index place = 0; place < count; ++place) {
    for (; last < std::min(count, place + reach + 1); ++last) sum += values[last];
    for (; first < place - reach; ++first) sum -= values[first];
    means[place] = static_cast<float>(sum / static_cast<double>(last - first));
  }
  return means;
}

double mean_of(std::span<const float> values) {
  if (values.empty()) return 0;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

float peak_near(std::span<const float> values, double centre, double reach) {
  const Index first = std::max<Index>(0, std::llround(centre - reach));
  const Index last = std::min<Index>(std::ssize(values) - 1, std::llround(centre + reach));
  float peak = 0;
  for (Index place = first; place <= last; ++place) peak = std::max(peak, values[place]);
  return peak;
}

float value_at(std::span<const float> values, double place) {
  if (place < 0 || place >= static_cast<double>(std::ssize(values) - 1)) return 0;
  const auto before = static_cast<Index>(place);
  const auto share = static_cast<float>(place - static_cast<double>(before));
  return values[before] + share * (values[before + 1] - values[before]);
}

double vertex_offset(double before, double middle, double after) {
  const double bend = before - 2 * middle + after;
  return bend < 0 ? std::clamp(0.5 * (before - after) / bend, -0.5, 0.5) : 0;
}

}  // namespace unbraid::analysis
