#include "app/engine/daw/tempo_map.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dsp/music/bars.h"
#include "dsp/music/corrections.h"

namespace unbraid {
namespace {

/// A downbeat this close to the start is at the start.
constexpr double kAtTheStartSeconds = 0.003;
constexpr double kSameLengthSeconds = 1e-7;
/// A longer one is cut up, since DAWs and MIDI have a limit.
constexpr int kLongestBarBeats = 32;

/// Fills the time before the first downbeat of the audio, which comes `seconds` into it.
void add_lead_in(TempoMap& map, double seconds, double period, int meter, LeadIn lead_in) {
  if (seconds < kAtTheStartSeconds) return;
  int count = std::max(static_cast<int>(std::lround(seconds / period)), 1);
  if (lead_in == LeadIn::whole_bars) {
    count = meter * static_cast<int>(std::ceil((seconds - kAtTheStartSeconds / 2) / (meter * period)));
    map.audio_start = std::max(count * period - seconds, 0.0);
  }
  for (int left = count; left > 0; --left) {
    const bool first = left == count;
    map.beats.push_back({.seconds = first ? 0 : map.audio_start + seconds - left * period,
                         .bar_beats = first || left % meter == 0 ? 1 : 0});
  }
}

/// Until now each beat has only its time, and a mark if it starts a bar. The last only ends the one before.
void measure_beats_and_bars(std::vector<TempoMap::Beat>& beats) {
  beats.front().seconds = 0;
  int beats_in_bar = 0;
  for (std::size_t beat = beats.size() - 1; beat-- > 0;) {
    beats[beat].length = beats[beat + 1].seconds - beats[beat].seconds;
    ++beats_in_bar;
    if (beats[beat].bar_beats > 0) beats[beat].bar_beats = std::exchange(beats_in_bar, 0);
  }
  beats.pop_back();
}

}  // namespace

std::vector<TempoMap::Change> TempoMap::changes() const {
  std::vector<Change> found;
  double length = 0;
  int meter = 0;
  for (int index = 0; index < std::ssize(beats); ++index) {
    const Beat& beat = beats[index];
    const bool new_meter = beat.bar_beats > 0 && beat.bar_beats != meter;
    if (!new_meter && std::abs(beat.length - length) < kSameLengthSeconds) continue;
    found.push_back({index, new_meter ? beat.bar_beats : 0});
    length = beat.length;
    if (new_meter) meter = beat.bar_beats;
  }
  return found;
}

TempoMap make_tempo_map(const BeatGrid& grid, const Retiming& retiming, double seconds, LeadIn lead_in) {
  TempoMap map;
  if (grid.empty()) return map;
  const auto time_of = [&](int beat) { return retiming.mapped(grid.time_of(beat)); };
  const BarPlace entry = bar_place(grid, beat_from(grid, retiming.start));
  const int first = first_beat_of(grid, entry.beat == 0 ? entry.bar : entry.bar + 1);
  const double period =
      std::max((time_of(first + grid.meter) - time_of(first)) / grid.meter, 60 / kFastestBpm / 4);
  add_lead_in(map, time_of(first), period, grid.meter, lead_in);

  // It ends on a bar line, so that the last bar is whole.
  for (int beat = first;; ++beat) {
    const bool starts_bar = bar_place(grid, beat).beat % kLongestBarBeats == 0;
    map.beats.push_back({.seconds = map.audio_start + time_of(beat), .bar_beats = starts_bar ? 1 : 0});
    if (starts_bar && beat > first && (time_of(beat) >= seconds || beat - first >= kMaxBeats)) break;
  }
  measure_beats_and_bars(map.beats);
  return map;
}

}  // namespace unbraid
