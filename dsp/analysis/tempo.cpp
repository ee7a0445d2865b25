#include "dsp/analysis/tempo.h"

#include <cmath>
#include <cstdint>

#include "dsp/signal/stft.h"

namespace unbraid::analysis {
namespace {

constexpr double kTempiPerOctave = 120;
constexpr int kTempi = 257;  // from kSlowestBpm to kFastestBpm
/// The most tempi that a drift passes in one step, which is 7%.
constexpr int kWidestDrift = 12;

double period_of_tempo(double tempo) {
  return per_minute(kSlowestBpm * std::exp2(tempo / kTempiPerOctave));
}

double tempo_of_period(double period) {
  return kTempiPerOctave * std::log2(per_minute(period) / kSlowestBpm);
}

/// The autocorrelation of the accents around a frame.
class Repetition {
 public:
  explicit Repetition(const Accents& accents) : accents_(accents) {}

  /// By lag in frames, as a share of the power. Each player is compared with itself, and so is their sum.
  Series around(Index centre) {
    const Index start = centre - kWindow / 2;
    std::ranges::fill(powers_, 0.0F);
    for (const Series& player : accents_.players) add_power(player, start, 0.3);
    add_power(accents_.pulse, start, 1);
    Series lags = correlation();

    // Long lags overlap less, the more so near the ends of the song.
    std::ranges::fill(fft_.samples(), 0.0F);
    const auto [first, last] = inside(start);
    std::copy(window_.begin() + first, window_.begin() + last, fft_.samples().begin() + first);
    std::ranges::fill(powers_, 0.0F);
    add_transformed(1);
    const Series overlaps = correlation();

    constexpr float kFaintPower = 0.005F;
    const float power = lags[0] + kFaintPower * overlaps[0];
    for (Index lag = 0; lag < kLags; ++lag) lags[lag] /= power * std::max(0.4F, overlaps[lag] / overlaps[0]);
    return lags;
  }

 private:
  static constexpr Index kWindow = 1280;
  static constexpr Index kLags = 512;
  static constexpr Index kSize = 2048;

  /// The part of the window that lies in the song.
  std::pair<Index, Index> inside(Index start) const {
    return {std::max<Index>(0, -start), std::min(kWindow, std::ssize(accents_.pulse) - start)};
  }

  void add_power(const Series& values, Index start, float weight) {
    const auto [first, last] = inside(start);
    float sum = 0;
    float weights = 0;
    for (Index place = first; place < last; ++place) {
      sum += window_[place] * values[start + place];
      weights += window_[place];
    }
    const std::span<float> samples = fft_.samples();
    std::ranges::fill(samples, 0.0F);
    for (Index place = first; place < last; ++place)
      samples[place] = window_[place] * (values[start + place] - sum / weights);
    add_transformed(weight);
  }

  void add_transformed(float weight) {
    fft_.forward();
    const std::span<const Complex> bins = fft_.bins();
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
      powers_[bin] += weight * (bins[bin].real() * bins[bin].real() + bins[bin].imag() * bins[bin].imag());
  }

  Series correlation() {
    std::ranges::copy(powers_, fft_.bins().begin());
    fft_.inverse();
    return {fft_.samples().begin(), fft_.samples().begin() + kLags};
  }

  const Accents& accents_;
  Series window_ = hann_window(kWindow);
  RealFft fft_{kSize};
  Series powers_ = Series(kSize / 2 + 1);
};

/// Music repeats at its beat, at the bar, and at a half or a third of the beat.
Series salience_of_tempi(const Series& repetition) {
  Series saliences(kTempi);
  for (int tempo = 0; tempo < kTempi; ++tempo) {
    const auto at = [&, period = period_of_tempo(tempo)](double beats) {
      return value_at(repetition, beats * period);
    };
    const float bar = std::max(at(2) + at(4), at(3) + std::min(at(2), at(3)));
    const float division = std::max(at(1.0 / 2), at(1.0 / 3));
    saliences[tempo] = std::max(0.0F, (at(1) + bar + 0.5F * division) / 3.5F);
  }
  return saliences;
}

}  // namespace

Tempogram::Tempogram(const Accents& accents, const Workers& workers)
    : frames_(std::ssize(accents.pulse)), saliences_(ceil_div(frames_, kTempoStride)) {
  constexpr Index kRun = 64;
  const Index steps = std::ssize(saliences_);
  workers.for_each(ceil_div(steps, kRun), [&](Index run, int) {
    Repetition repetition(accents);
    for (Index step = run * kRun; step < std::min(steps, (run + 1) * kRun); ++step)
      saliences_[step] = salience_of_tempi(repetition.around(step * kTempoStride));
  });
}

// Every tempo that is nearly as salient as the best earns almost the same. So the path stays on one level of
// the meter while the drummer changes the feel, and jumps only when its tempo has gone.
std::vector<int> Tempogram::likeliest_path() const {
  constexpr double kJumpCost = 3;
  constexpr double kDriftCost = 0.015;  // for each tempo passed
  constexpr double kNearlyBest = 0.7;

  std::vector<std::array<std::int16_t, kTempi>> origins(saliences_.size());
  std::array<double, kTempi> scores{};
  for (std::size_t step = 0; step < saliences_.size(); ++step) {
    const std::array<double, kTempi> earlier = scores;
    const auto leader = static_cast<int>(place_of_largest(earlier));
    const double enough = kNearlyBest * std::ranges::max(saliences_[step]);
    for (int tempo = 0; tempo < kTempi; ++tempo) {
      int origin = leader;
      double best = earlier[leader] - kJumpCost;
      for (int from = std::max(0, tempo - kWidestDrift); from <= std::min(kTempi - 1, tempo + kWidestDrift);
           ++from) {
        const double score = earlier[from] - kDriftCost * std::abs(from - tempo);
        if (score <= best) continue;
        best = score;
        origin = from;
      }
      const double salience = saliences_[step][tempo];
      scores[tempo] = best + std::min(salience, enough) + 0.2 * salience;
      origins[step][tempo] = static_cast<std::int16_t>(origin);
    }
  }
  std::vector<int> path(saliences_.size());
  auto tempo = static_cast<int>(place_of_largest(scores));
  for (Index step = std::ssize(path) - 1; step >= 0; --step) {
    path[step] = tempo;
    tempo = origins[step][tempo];
  }
  return path;
}

std::vector<Passage> Tempogram::passages() const {
  const std::vector<int> path = likeliest_path();
  std::vector<Passage> passages;
  for (Index step = 0; step < std::ssize(path); ++step) {
    if (step == 0 || std::abs(path[step] - path[step - 1]) > kWidestDrift)
      passages.push_back({.first = step * kTempoStride});
    passages.back().end = std::min(frames_, (step + 1) * kTempoStride);

    // The path cuts corners, so take the top of the ridge that it is on.
    const Series& saliences = saliences_[step];
    const int first = std::max(0, path[step] - 2);
    const auto near = std::span(saliences).subspan(first, std::min(5, kTempi - first));
    const Index top = saliences[path[step]] > 0 ? first + place_of_largest(near) : path[step];
    passages.back().periods.push_back(static_cast<float>(period_of_tempo(static_cast<double>(top))));
  }
  for (Passage& passage : passages) passage.periods = moving_mean(passage.periods, 1);
  return passages;
}

Series Tempogram::salience_along(const Passage& passage, double ratio) const {
  Series along(passage.periods.size());
  for (std::size_t step = 0; step < along.size(); ++step) {
    const Series& saliences = saliences_[passage.first / kTempoStride + step];
    along[step] = peak_near(saliences, tempo_of_period(passage.periods[step] * ratio), 1);
  }
  return along;
}

}  // namespace unbraid::analysis
