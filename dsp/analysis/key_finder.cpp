#include "dsp/analysis/key_finder.h"

#include <cmath>

namespace unbraid::analysis {
namespace {

// How much each degree is used, from the tonic up. The order is that of the published profiles: the tonic,
// its triad, the scale, and then the rest. As in popular music, both modes have some use for the flat
// seventh.
constexpr Chroma kMajorDegrees{1.0F, 0.05F, 0.55F, 0.1F, 0.75F, 0.55F, 0.1F, 0.9F, 0.08F, 0.5F, 0.2F, 0.42F};
constexpr Chroma kMinorDegrees{1.0F,  0.1F, 0.5F,  0.75F, 0.08F, 0.55F,
                               0.08F, 0.9F, 0.42F, 0.15F, 0.45F, 0.25F};

Chroma centred(Chroma chroma) {
  const float mean = total_of(chroma) / kPitchClasses;
  for (float& note : chroma) note -= mean;
  return chroma;
}

double fit_of_scale(Chroma heard, Key key) {
  std::ranges::rotate(heard, heard.begin() + key.tonic);
  return likeness(centred(heard), centred(key.mode == Mode::major ? kMajorDegrees : kMinorDegrees));
}

/// A dominant seventh on the tonic is home in a blues, but elsewhere leads away.
double homeliness(const Chord& chord, Key key) {
  if (chord.root != key.tonic) return 0;
  const bool is_minor = chord.kind == ChordKind::minor || chord.kind == ChordKind::minor7;
  if (is_minor != (key.mode == Mode::minor)) return 0.3;
  return chord.kind == ChordKind::dominant7 ? 0.7 : 1;
}

/// A key and its relative share a scale. What tells them apart is the chord that a song dwells, starts and
/// ends on.
double fit_of_chords(std::span<const ChordSpan> chords, Key key) {
  if (chords.empty()) return 0;
  double at_home = 0;
  double total = 0;
  for (const auto& [start, end, chord] : chords) {
    at_home += (end - start) * homeliness(chord, key);
    total += end - start;
  }
  const double ends = homeliness(chords.front().chord, key) + homeliness(chords.back().chord, key);
  return 0.4 * at_home / total + 0.05 * ends;
}

}  // namespace

std::optional<FoundKey> find_key(const Notes& notes, std::span<const ChordSpan> chords, double seconds) {
  const Sound played = notes.between(0, seconds);
  const Chroma sung = notes.sung();
  Chroma heard{};
  for (int note = 0; note < kPitchClasses; ++note)
    heard[note] = played.notes[note] + sung[note] + 0.3 * played.bass[note];
  const float strongest = std::ranges::max(heard);
  if (std::ranges::count_if(heard, [&](float note) { return note > 0.1F * strongest; }) < 3)
    return std::nullopt;
  for (float& note : heard) note = std::pow(note, 0.7);

  std::vector<std::pair<double, Key>> fits;
  for (int tonic = 0; tonic < kPitchClasses; ++tonic) {
    for (const Key key : {Key{tonic, Mode::major}, Key{tonic, Mode::minor}})
      fits.emplace_back(fit_of_scale(heard, key) + fit_of_chords(chords, key), key);
  }
  std::ranges::stable_sort(fits, std::greater(), &std::pair<double, Key>::first);
  const auto& [best, key] = fits.front();
  const double lead = best - fits[1].first;
  return FoundKey{key, ramp(fit_of_scale(heard, key), 0.3, 0.8) * (0.4 + 0.6 * ramp(lead, 0, 0.3))};
}

}  // namespace unbraid::analysis
