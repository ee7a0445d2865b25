#include "app/engine/voices/grouping.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

#include "dsp/base/error.h"
#include "dsp/mix/singers.h"

// k-means, in which a change of voice between neighbouring windows has a cost. Voices are added one at a
// time, for as long as all of them stay unlike each other.

namespace unbraid::voices {
namespace {

/// Two voices are one if their likeness is above this. It is set for the built-in encoder.
constexpr float kSameVoice = 0.63F;
/// Fewer windows than this do not make a singer, unless the count is given.
constexpr Index kFewestWindows = 7;
/// In units of how much one voice varies from window to window.
constexpr float kChangeCost = 0.2F;
constexpr Index kSeeds = 16;
constexpr int kRounds = 6;

using Vectors = Eigen::MatrixXf;  // one in each column

struct Grouping {
  std::vector<int> labels;
  Vectors means;
  double fit = 0;

  Index windows_of(Index voice) const { return std::ranges::count(labels, voice); }
};

float variation_of(const Vectors& windows) {
  std::vector<float> distances{0};
  for (Index window = kHopsPerWindow; window < windows.cols(); ++window)
    distances.push_back((windows.col(window) - windows.col(window - kHopsPerWindow)).squaredNorm() / 2);
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

/// The best labels for these means, by Viterbi's algorithm.
Grouping labelled(const Vectors& windows, const Vectors& means, float change_cost) {
  Eigen::MatrixXd totals = means.transpose().lazyProduct(windows).cast<double>();
  totals.colwise() -= (means.colwise().squaredNorm().transpose() / 2).cast<double>();
  for (Index window = 1; window < totals.cols(); ++window)
    totals.col(window) += totals.col(window - 1).cwiseMax(totals.col(window - 1).maxCoeff() - change_cost);

  Grouping grouping{std::vector<int>(windows.cols()), Vectors::Zero(means.rows(), means.cols())};
  int voice = 0;
  grouping.fit = totals.col(totals.cols() - 1).maxCoeff(&voice);
  for (Index window = totals.cols(); window-- > 0;) {
    int best = 0;
    if (totals.col(window).maxCoeff(&best) - change_cost > totals(voice, window)) voice = best;
    grouping.labels[window] = voice;
    grouping.means.col(voice) += windows.col(window);
  }
  for (Index each = 0; each < means.cols(); ++each)
    grouping.means.col(each) /= static_cast<float>(std::max<Index>(grouping.windows_of(each), 1));
  return grouping;
}

/// The best way to add a voice that leaves each with `fewest` windows, if there is one.
std::optional<Grouping> with_another(const Vectors& windows, const Grouping& known, float change_cost,
                                     Index fewest) {
  std::optional<Grouping> best;
  const Index run = std::min(kHopsPerWindow, windows.cols() / 2);
  for (Index seed = 0; seed < kSeeds && run > 0; ++seed) {
    Grouping trial{.means = Vectors(windows.rows(), known.means.cols() + 1)};
    trial.means << known.means,
        windows.middleCols((windows.cols() - run) * seed / (kSeeds - 1), run).rowwise().mean();
    for (int round = 0; round < kRounds; ++round) trial = labelled(windows, trial.means, change_cost);
    bool all_heard = true;
    for (Index voice = 0; voice < trial.means.cols(); ++voice)
      all_heard = all_heard && trial.windows_of(voice) >= fewest;
    if (all_heard && (!best || trial.fit > best->fit)) best = std::move(trial);
  }
  return best;
}

/// The mean cosine between windows of one voice that share no audio.
float self_likeness(const Vectors& windows, const Grouping& grouping, Index voice) {
  const auto count = static_cast<float>(grouping.windows_of(voice));
  float pairs = count * count;
  float sum = pairs * grouping.means.col(voice).squaredNorm();
  for (Index first = 0; first < windows.cols(); ++first) {
    const Index end = std::min(first + kHopsPerWindow, windows.cols());
    for (Index second = std::max<Index>(first - kHopsPerWindow + 1, 0); second < end; ++second) {
      if (grouping.labels[first] != voice || grouping.labels[second] != voice) continue;
      sum -= windows.col(first).dot(windows.col(second));
      pairs -= 1;
    }
  }
  return std::max(sum / std::max(pairs, 1.0F), 0.0F);
}

/// Likeness is measured against each voice's likeness to itself, so that bleed and long notes, which blur
/// every window, do not make two singers of one.
bool are_all_unlike(const Vectors& windows, const Grouping& grouping) {
  std::vector<float> own;
  for (Index voice = 0; voice < grouping.means.cols(); ++voice) {
    own.push_back(self_likeness(windows, grouping, voice));
    for (Index other = 0; other < voice; ++other) {
      if (grouping.means.col(voice).dot(grouping.means.col(other)) >=
          kSameVoice * std::sqrt(own[voice] * own[other]))
        return false;
    }
  }
  return true;
}

}  // namespace

std::vector<int> group_windows(std::span<const float> vectors, Index size, std::optional<int> count,
                               const std::stop_token& stop) {
  Vectors windows = Eigen::Map<const Vectors>(vectors.data(), size, std::ssize(vectors) / size);
  for (auto window : windows.colwise()) window.normalize();
  const float change_cost = kChangeCost * variation_of(windows);

  Grouping grouping{std::vector<int>(windows.cols()), windows.rowwise().mean()};
  while (grouping.means.cols() < count.value_or(kMaxSingers)) {
    throw_if_stopped(stop);
    std::optional<Grouping> next = with_another(windows, grouping, change_cost, count ? 1 : kFewestWindows);
    if (!next && count) next = with_another(windows, grouping, 0, 1);
    if (!next || (!count && !are_all_unlike(windows, *next))) break;
    grouping = *std::move(next);
  }
  return grouping.labels;
}

}  // namespace unbraid::voices
