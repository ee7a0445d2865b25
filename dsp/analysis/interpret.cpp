#include "dsp/analysis/interpret.h"

#include "dsp/analysis/beat_timing.h"
#include "dsp/analysis/chords.h"
#include "dsp/analysis/key_finder.h"

namespace unbraid::analysis {
namespace {

MarkedBeats find_beats(const Accents& accents, const Notes& notes, const Workers& workers) {
  MarkedBeats found{.beats = track_beats(accents, workers)};
  if (!found.beats.frames.empty()) found.bars = find_bars(found.beats.frames, accents, notes);
  return found;
}

void add_rhythm(const MarkedBeats& marked, const Features& features, const Accents& accents,
                Analysis& analysis) {
  if (marked.beats.frames.empty()) return;
  analysis.grid = time_beats(marked.beats.frames, features, accents);
  analysis.grid.meter = marked.bars.meter;
  analysis.grid.downbeats = marked.bars.downbeats;
  analysis.tempo_confidence = marked.beats.confidence;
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

Analysis interpret(const Features& features, const std::optional<MarkedBeats>& marked,
                   const Workers& workers) {
  Analysis analysis{.tuning_cents = find_tuning(features)};
  const Notes notes(features, analysis.tuning_cents.value_or(0));
  const Accents accents = find_accents(features, notes);
  add_rhythm(marked ? *marked : find_beats(accents, notes, workers), features, accents, analysis);
  if (analysis.tuning_cents) add_harmony(notes, features.seconds, analysis);
  return analysis;
}

}  // namespace unbraid::analysis
