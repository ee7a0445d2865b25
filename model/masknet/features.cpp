#include "model/masknet/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace unbraid::masknet {
namespace {

// Where each feature lies in a row.
constexpr Index kLevel = 0;
constexpr Index kNovelty = 1;
constexpr Index kWidth = 2;
constexpr Index kHeight = 3;
constexpr Index kPhaseSteps = 4;  // four values
constexpr Index kBalance = 8;
constexpr Index kAmplitude = 9;
constexpr Index kTiming = 10;  // two values

float power_of(Complex value) {
  return value.real() * value.real() + value.imag() * value.imag();
}

/// a * conj(b), without the library's slow care for infinities.
Complex turn_between(Complex a, Complex b) {
  return {a.real() * b.real() + a.imag() * b.imag(), a.imag() * b.real() - a.real() * b.imag()};
}

Complex mid_phase(ConstMatrixView column, Index bin) {
  const Complex mid = (bin_of(column, 0, bin) + bin_of(column, 1, bin)) / std::numbers::sqrt2_v<float>;
  return mid / std::sqrt(power_of(mid) + 1e-20F);
}

void write_phase_steps(ConstMatrixView column, ConstMatrixView previous, MatrixView features) {
  Complex below;
  for (Index bin = 0; bin < kLinearRows; ++bin) {
    const Complex phase = mid_phase(column, bin);
    const Complex over_time = turn_between(turn_between(phase, mid_phase(previous, bin)), steady_turn(bin));
    const Complex over_bins = -turn_between(phase, below);
    std::ranges::copy(std::array{over_time.real(), over_time.imag(), over_bins.real(), over_bins.imag()},
                      features[bin] + kPhaseSteps);
    below = phase;
  }
  for (Index row = kLinearRows; row < kRows; ++row) std::fill_n(features[row] + kPhaseSteps, 4, 0.0F);
}

}  // namespace

void measure_column(ConstMatrixView column, ConstMatrixView previous, MatrixView features) {
  Complex left_below;
  Complex right_below;
  float power_below = 0;
  for_each_row([&](Index row, Index first, Index bins) {
    float power = 0;
    float lower_power = 0;
    float side = 0;
    float lean = 0;
    Complex turn;
    for (Index bin = first; bin < first + bins; ++bin) {
      const Complex left = bin_of(column, 0, bin);
      const Complex right = bin_of(column, 1, bin);
      lower_power += power_below;
      power += power_below = power_of(left) + power_of(right);
      side += power_of(left - right) / 2;
      lean += (power_of(left) - power_of(right)) / 2;
      turn -= turn_between(left, std::exchange(left_below, left)) +
              turn_between(right, std::exchange(right_below, right));
    }
    float* const sums = features[row];
    sums[kLevel] = power;
    sums[kWidth] = side;
    sums[kBalance] = lean;
    sums[kAmplitude] = (power + lower_power) / 2;  // of the pairs of bins in `turn`
    sums[kTiming] = turn.real();
    sums[kTiming + 1] = turn.imag();
  });
  write_phase_steps(column, previous, features);
}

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

void FeatureTracker::next(MatrixView features) {
  float mean_power = 0;
  for (Index row = 0; row < kRows; ++row) mean_power += features[row][kLevel] / kRows;
  level_.add({&mean_power, 1});
  const float level = std::max(level_[0], 1e-10F);
  const float log_level = std::log(level);
  const float floor = 1e-7F * level;

  std::array<float, kRows> log_power{};
  for (Index row = 0; row < kRows; ++row) log_power[row] = std::log(features[row][kLevel] + floor);
  log_power_.add(log_power);
  for (Index row = 0; row < kRows; ++row) {
    float* const values = features[row];
    const float power = values[kLevel] + floor;
    const float pair_power = values[kAmplitude] + floor;
    values[kLevel] = (log_power[row] - log_level) * 0.25F + 1;
    values[kNovelty] = std::clamp(log_power[row] - log_power_[row], -8.0F, 8.0F) * 0.4F;
    values[kWidth] = 2 * std::sqrt(values[kWidth] / power);
    values[kHeight] = heights_[row];
    values[kBalance] *= 3 / power;
    values[kAmplitude] = 0.5F * std::sqrt(std::sqrt(power / level));
    values[kTiming] /= pair_power;
    values[kTiming + 1] /= pair_power;
  }
}

}  // namespace unbraid::masknet
