#include "model/check/scoring.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "dsp/base/text.h"
#include "model/check/true_stems.h"

namespace unbraid::check {
namespace {

double dot_product(const AudioBuffer& first, const AudioBuffer& second) {
  double sum = 0;
  for (int channel = 0; channel < first.channels(); ++channel) {
    sum = std::inner_product(first[channel].begin(), first[channel].end(), second[channel].begin(), sum,
                             std::plus<>(), [](double a, double b) { return a * b; });
  }
  return sum;
}

/// Finite whatever it is given, so that it can be printed and stored.
double bounded_decibels(double wanted, double unwanted) {
  constexpr double kBound = 200;
  if (!(wanted > 0) || !std::isfinite(wanted + unwanted)) return -kBound;
  return std::clamp(10 * std::log10(wanted / std::max(unwanted, 0.0)), -kBound, kBound);
}

/// Plain SDR would reward any model that only turned the mix down. An inverted stem counts as none.
double scale_invariant_sdr(const AudioBuffer& truth, const AudioBuffer& estimate) {
  const double shared = std::max(dot_product(truth, estimate), 0.0);
  const double wanted = shared * shared / dot_product(truth, truth);
  return bounded_decibels(wanted, dot_product(estimate, estimate) - wanted);
}

struct ScoredStem {
  TrueStem stem;
  AudioBuffer truth;
  AudioBuffer estimate;
  CheckScore score;

  /// Whether the estimate is a separation of the other's sound, and more so than of its own.
  bool holds(const ScoredStem& other) const {
    const double as_other = scale_invariant_sdr(other.truth, estimate);
    return (stem.parts & other.stem.parts) == 0 && as_other > score.separated &&
           as_other - other.score.untouched > std::max(score.gain(), kLeastGain);
  }
};

AudioBuffer sum_under(const StemLayout& layout, std::string_view id, const AudioBuffer& leaves) {
  AudioBuffer sum(kClipChannels, kClipFrames);
  for (const int leaf : layout.leaves_under(id))
    add(leaves.view().channel_range(leaf * kClipChannels, kClipChannels), sum);
  return sum;
}

/// Empty if there is none.
std::string fault_in(const std::vector<ScoredStem>& stems) {
  std::vector<std::string> poor;
  double total_gain = 0;
  for (const ScoredStem& scored : stems) {
    for (const ScoredStem& other : stems) {
      if (scored.holds(other) && other.holds(scored))
        return concat(scored.stem.id, " and ", other.stem.id, " are swapped");
    }
    if (scored.stem.essential && scored.score.gain() < kLeastGain) poor.push_back(scored.stem.id);
    total_gain += std::max(scored.score.gain(), 0.0);  // a missed piano must not outweigh the rest
  }
  if (!poor.empty()) return concat("it is no better than the untouched mix for ", join(poor, ", "));
  const bool beats_the_mix = total_gain >= kLeastGain * static_cast<double>(stems.size());
  return beats_the_mix ? "" : "it is no better than the untouched mix";
}

}  // namespace

CheckResult judge(const Clip& clip, const RecipePlan& plan, const AudioBuffer& leaves) {
  if (!std::isfinite(dot_product(leaves, leaves)))
    return {.verdict = Verdict::failed, .cause = "its stems hold NaN or infinity"};
  const AudioBuffer heard = clip.mix_of(input_for(plan));
  CheckResult result;
  std::vector<ScoredStem> stems;
  for (const TrueStem& stem : true_stems(plan)) {
    if (stem.parts == 0) {
      result.unscored.push_back(stem.id);
      continue;
    }
    ScoredStem scored{
        .stem = stem, .truth = clip.sum_of(stem.parts), .estimate = sum_under(plan.layout, stem.id, leaves)};
    scored.score = {.stem = stem.id,
                    .separated = scale_invariant_sdr(scored.truth, scored.estimate),
                    .untouched = scale_invariant_sdr(scored.truth, heard)};
    result.scores.push_back(scored.score);
    stems.push_back(std::move(scored));
  }
  if (stems.empty()) return result;
  result.cause = fault_in(stems);
  result.verdict = result.cause.empty() ? Verdict::passed : Verdict::failed;
  return result;
}

double agreement_of(const AudioBuffer& reference, const AudioBuffer& other) {
  constexpr double kFaintShare = 1e-3;  // of the loudest channel's energy
  const auto energy_of = [](std::span<const float> samples) {
    return std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0, std::plus<>(),
                              [](double a, double b) { return a * b; });
  };
  AudioBuffer difference = other;
  add(reference, difference, -1);
  double loudest = 0;
  for (int channel = 0; channel < reference.channels(); ++channel)
    loudest = std::max(loudest, energy_of(reference[channel]));
  double worst = std::numeric_limits<double>::infinity();
  for (int channel = 0; channel < reference.channels(); ++channel) {
    const double wanted = std::max(energy_of(reference[channel]), kFaintShare * loudest);
    worst = std::min(worst, bounded_decibels(wanted, energy_of(difference[channel])));
  }
  return worst;
}

}  // namespace unbraid::check
