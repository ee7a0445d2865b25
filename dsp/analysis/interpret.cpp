#include "dsp/analysis/interpret.h"

#include "dsp/analysis/bars.h"
#include "dsp/analysis/beat_timing.h"
#include "dsp/analysis/beat_tracker.h"
#include "dsp/analysis/chords.h"
#include "dsp/analysis/key_finder.h"

namespace unbraid::analysis {
namespace {

void add_rhythm(const Features& features, const Notes& notes, const Workers& workers, Analysis& analysis) {
  const Accents accents = find_accents(features, notes);
  const TrackedBeats beats = track_beats(accents, workers);
  if (beats.frames.empty()) return;
  Bars bars = find_bars(beats.frames, accents, notes);
  analysis.grid = time_beats(beats.frames, features, accents);
  analysis.grid.meter = bars.meter;
  analysis.grid.downbeats = std::move(bars.downbeats);
  analysis.tempo_confidence = beats.confidence;
}

// The chords help to find the key, which then settles the doubtful ones.
void add_harmony(const Notes& notes, double seconds, Analysis& analysis) {
  const std::optional<FoundKey> found = find_key(notes, find_chords(notes, analysis.grid, seconds), seconds);
  if (!found) return;
  analysis.key = found->key;
  analysis.key_confidence = found->confidence;
  analysis.chords = find_chords(notes, analysis.grid, seconds, found->key);
}

}  // namespace

Analysis interpret(const Features& features, const Workers& workers) {
  Analysis analysis{.tuning_cents = find_tuning(features)};
  const Notes notes(features, analysis.tuning_cents.value_or(0));
  add_rhythm(features, notes, workers, analysis);
  if (analysis.tuning_cents) add_harmony(notes, features.seconds, analysis);
  return analysis;
}

}  // namespace unbraid::analysis
