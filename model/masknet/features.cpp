#include "model/masknet/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace unbraid::masknet {
namespace {

/// a * conj(b), without the library's slow care for infinities.
Complex turn_between(Complex a, Complex b) {
  return {a.real() * b.real() + a.imag() * b.imag(), a.imag() * b.real() - a.real() * b.imag()};
}

}  // namespace

FeatureTracker::TrailingMean::TrailingMean(Index size) : history_(kMemory * size), totals_(size) {}

void FeatureTracker::TrailingMean::add(std::span<const float> values) {
  const Index size = std::ssize(values);
  float* const oldest = &history_[count_ % kMemory * size];
  for (Index index = 0; index < size; ++index) {
    totals_[index] += double{values[index]} - oldest[index];
    oldest[index] = values[index];
  }
  share_ = 1 / static_cast<double>(std::min(++count_, kMemory));
  if (count_ % kMemory != 0) return;
  // Summed afresh now and then, so that a live stream forgets rounding errors and any huge value.
  std::ranges::fill(totals_, 0);
  for (Index first = 0; first < std::ssize(history_); first += size) {
    for (Index index = 0; index < size; ++index) totals_[index] += history_[first + index];
  }
}

FeatureTracker::FeatureTracker() {
  for (Index row = 0; row < kRows; ++row) heights_[row] = std::log(static_cast<float>(row + 2)) - 5;
}

void FeatureTracker::write_phase_steps(ConstMatrixView column, MatrixView features) {
  // A steady tone at the centre of a bin turns by a quarter of a circle for each bin and hop.
  constexpr std::array<Complex, 4> kSteadyTurn{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Complex below;
  for (Index bin = 0; bin < kLinearRows; ++bin) {
    const Complex mid =
        Complex(column[0][2 * bin] + column[1][2 * bin], column[0][2 * bin + 1] + column[1][2 * bin + 1]) /
        std::numbers::sqrt2_v<float>;
    const Complex phase = mid / std::sqrt(mid.real() * mid.real() + mid.imag() * mid.imag() + 1e-20F);
    const Complex over_time = turn_between(turn_between(phase, phases_[bin]), kSteadyTurn[bin % 4]);
    const Complex over_bins = -turn_between(phase, below);
    std::ranges::copy(std::array{over_time.real(), over_time.imag(), over_bins.real(), over_bins.imag()},
                      features[bin] + 4);
    below = phases_[bin] = phase;
  }
  for (Index row = kLinearRows; row < kRows; ++row) std::fill_n(features[row] + 4, 4, 0.0F);
}

void FeatureTracker::next(ConstMatrixView column, MatrixView features) {
  std::array<float, kRows> side{};
  std::array<float, kRows> power{};
  float mean_power = 0;
  for_each_row([&](Index row, Index first, Index bins) {
    for (Index part = 2 * first; part < 2 * (first + bins); ++part) {
      const float left = column[0][part];
      const float right = column[1][part];
      side[row] += 0.5F * (left - right) * (left - right);
      power[row] += left * left + right * right;
    }
    mean_power += power[row] / kRows;
  });
  level_.add({&mean_power, 1});
  const float level = std::max(level_[0], 1e-10F);
  const float log_level = std::log(level);

  std::array<float, kRows> log_power{};
  for (Index row = 0; row < kRows; ++row) log_power[row] = std::log(power[row] += 1e-7F * level);
  log_power_.add(log_power);
  for (Index row = 0; row < kRows; ++row) {
    features[row][0] = (log_power[row] - log_level) * 0.25F + 1;
    features[row][1] = std::clamp(log_power[row] - log_power_[row], -8.0F, 8.0F) * 0.4F;
    features[row][2] = 2 * std::sqrt(side[row] / power[row]);
    features[row][3] = heights_[row];
  }
  write_phase_steps(column, features);
}

}  // namespace unbraid::masknet
