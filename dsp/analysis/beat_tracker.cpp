#include "dsp/analysis/beat_tracker.h"

#include <cmath>
#include <limits>

#include "dsp/analysis/groove.h"
#include "dsp/analysis/tempo.h"
#include "dsp/base/error.h"

namespace unbraid::analysis {
namespace {

using Beats = std::vector<double>;  // frames

constexpr float kPlayed = 0.15F;  // of the pulse

/// The chain of frames that gathers the most stress while keeping to the passage's periods times `ratio`.
/// This is the dynamic programme of Ellis (2007), with a tempo that moves.
Beats chain_beats(const Series& stress, const Passage& passage, double ratio) {
  constexpr double kStiffness = 100;
  const Index count = passage.end - passage.first;
  std::vector<double> scores(count);
  std::vector<int> gaps(count);  // to the beat before, or 0
  double period = 0;
  for (Index frame = 0; frame < count; ++frame) {
    period = ratio * passage.periods[frame / kTempoStride];
    double best = static_cast<double>(frame) < 1.1 * period ? 0 : std::numeric_limits<double>::lowest();
    for (auto gap = static_cast<int>(0.75 * period); gap <= std::min<Index>(frame, std::lround(1.3 * period));
         ++gap) {
      const double strain = gap / period - 1;
      const double score = scores[frame - gap] - kStiffness * strain * strain;
      if (score < best) continue;
      best = score;
      gaps[frame] = gap;
    }
    scores[frame] = best + stress[passage.first + frame];
  }
  const Index tail = std::max<Index>(0, count - std::lround(period));
  Beats beats;
  for (Index frame = tail + place_of_largest(std::span(scores).subspan(tail));; frame -= gaps[frame]) {
    beats.push_back(static_cast<double>(passage.first + frame));
    if (gaps[frame] == 0) break;
  }
  std::ranges::reverse(beats);
  return beats;
}

Beats off_beats_of(const Beats& beats) {
  Beats between;
  for (std::size_t beat = 1; beat < beats.size(); ++beat)
    between.push_back((beats[beat - 1] + beats[beat]) / 2);
  if (!between.empty() && 2 * beats.front() >= between.front())
    between.insert(between.begin(), 2 * beats.front() - between.front());
  if (!between.empty()) between.push_back(2 * beats.back() - between.back());
  return between;
}

/// A logarithm of odds: how much like the beat that people would tap these are. docs/analysis.md says how the
/// weights were fitted.
double plausibility_of(const Beats& beats, double bpm, double salience, const Accents& accents) {
  constexpr double kFloor = 0.02;
  const Groove groove = groove_of(beats, accents);
  // Tapped tempi lie around two beats a second, and seldom an octave from that. The centre lies
  // higher, since a slower level always has the stronger beats and repeats the better.
  const double octaves = std::log2(bpm / 149);
  const double pace = -4 * octaves * octaves - 3.7 * groove.off_pace;
  const double strength = 3.9 * std::log(salience + kFloor) + 8.5 * std::log(groove.on_beat + kFloor);
  const double drumming = 2.9 * groove.backbeat + 3.8 * groove.bars_repeat - 1.6 * groove.kick_between;
  const double between =
      0.5 * groove.division + 3.5 * groove.evenness + 2.9 * groove.lean - 0.8 * groove.crowding;
  return pace + strength + drumming + between - 8 * groove.sameness;
}

/// Tries each level of the meter that the passage's tempo could belong to, on the beat and off it.
Beats beats_of_passage(const Passage& passage, const Tempogram& tempogram, const Accents& accents) {
  Beats best;
  double best_score = std::numeric_limits<double>::lowest();
  for (const double ratio : {1.0, 1.0 / 2, 2.0, 1.0 / 3, 3.0, 2.0 / 3, 3.0 / 2, 3.0 / 4, 4.0 / 3, 1.0 / 4}) {
    const double bpm = per_minute(ratio * mean_of(passage.periods));
    if (ratio != 1 && (bpm < kSlowestBpm || bpm > kFastestBpm)) continue;
    const double salience = mean_of(tempogram.salience_along(passage, ratio));
    const Beats chain = chain_beats(accents.stress, passage, ratio);
    for (const Beats& beats : {chain, off_beats_of(chain)}) {
      if (beats.size() < 2) continue;
      const double score = plausibility_of(beats, bpm, salience, accents);
      if (score <= best_score) continue;
      best_score = score;
      best = beats;
    }
  }
  return best;
}

/// Goes by the clearer half of the song, so that a free introduction does not cost it its tempo.
double confidence_of(Series saliences, const Accents& accents) {
  std::ranges::sort(saliences);
  const double clarity = mean_of(std::span(saliences).subspan(saliences.size() / 2));
  // A few syllables fall in step by chance, so a short clip must show more, above all if no band plays.
  const double seconds = static_cast<double>(accents.pulse.size()) / kFrameRate;
  const double luck = std::lerp(0.9, 0.55, accents.accompaniment);
  const double chance = std::clamp(luck / std::sqrt(seconds), 0.12, luck / 3);
  return ramp(clarity, chance, 0.5);
}

/// The chain cuts the corner where the tempo jumps. A beat there that nobody plays goes to a hit close by.
void mend_jumps(Beats& beats, const Accents& accents) {
  constexpr double kJump = 0.2;  // octaves
  for (std::size_t beat = 2; beat + 2 < beats.size(); ++beat) {
    const double change = (beats[beat + 2] - beats[beat + 1]) / (beats[beat - 1] - beats[beat - 2]);
    if (std::abs(std::log2(change)) < kJump || peak_near(accents.pulse, beats[beat], kOnTime) > kPlayed)
      continue;
    const auto first = static_cast<Index>(std::lerp(beats[beat], beats[beat - 1], 0.35));
    const auto last = static_cast<Index>(std::lerp(beats[beat], beats[beat + 1], 0.35));
    const Index top = first + place_of_largest(std::span(accents.pulse).subspan(first, last - first + 1));
    if (accents.pulse[top] > kPlayed) beats[beat] = static_cast<double>(top);
  }
}

void trim_to_playing(Beats& beats, const Accents& accents) {
  const auto is_played = [&](double frame) { return peak_near(accents.pulse, frame, kOnTime) > kPlayed; };
  beats.erase(beats.begin(), std::ranges::find_if(beats, is_played));
  while (!beats.empty() && !is_played(beats.back())) beats.pop_back();
}

}  // namespace

TrackedBeats track_beats(const Accents& accents, const Workers& workers) {
  const Tempogram tempogram(accents, workers);
  Beats beats;
  Series saliences;
  for (const Passage& passage : tempogram.passages()) {
    throw_if_stopped(workers.stop);
    const Series along = tempogram.salience_along(passage);
    saliences.insert(saliences.end(), along.begin(), along.end());
    for (const double frame : beats_of_passage(passage, tempogram, accents)) {
      if (beats.empty() || frame - beats.back() > 0.7 * per_minute(kFastestBpm)) beats.push_back(frame);
    }
  }
  trim_to_playing(beats, accents);
  mend_jumps(beats, accents);
  const double confidence = confidence_of(std::move(saliences), accents);
  if (beats.size() < kFewestBeats || confidence == 0) return {};
  return {std::move(beats), confidence};
}

}  // namespace unbraid::analysis
