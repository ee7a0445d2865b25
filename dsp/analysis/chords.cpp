#include "dsp/analysis/chords.h"

#include <bitset>
#include <cmath>

namespace unbraid::analysis {
namespace {

/// Every chord over each of its notes, and then no chord.
constexpr std::size_t kChordStates = kPitchClasses * (3 + 3 + 4 + 4 + 4) + 1;
constexpr std::size_t kNoChord = kChordStates - 1;

/// One beat.
struct Slot {
  double start = 0;  // seconds
  double end = 0;
  bool starts_bar = false;
};

struct Candidate {
  Chord chord;
  Chroma notes{};
  double prior = 0;
};

bool is_in_key(const Chroma& notes, Key key) {
  const int major_tonic = (key.mode == Mode::major ? key : key.relative()).tonic;
  return std::ranges::none_of(std::array{1, 3, 6, 8, 10},
                              [&](int outside) { return notes[pitch_class(major_tonic + outside)] > 0; });
}

std::vector<Candidate> all_candidates(std::optional<Key> key) {
  constexpr double kSeventhCost = 0.03;
  constexpr double kInversionCost = 0.1;
  constexpr double kInKeyBonus = 0.03;
  std::vector<Candidate> candidates;
  for (int root = 0; root < kPitchClasses; ++root) {
    for (const ChordKind kind : kChordKinds) {
      const std::span<const int> intervals = intervals_of(kind);
      Chroma notes{};
      for (const int interval : intervals) notes[pitch_class(root + interval)] = interval > 7 ? 0.8 : 1;
      const double prior =
          (key && is_in_key(notes, *key) ? kInKeyBonus : 0) - (intervals.size() > 3 ? kSeventhCost : 0);
      for (const int interval : intervals)
        candidates.push_back(
            {{root, kind, pitch_class(root + interval)}, notes, prior - (interval > 0 ? kInversionCost : 0)});
    }
  }
  return candidates;
}

/// They cover the song, since the grid's tempo carries on beyond its ends.
std::vector<Slot> slots_of(const BeatGrid& grid, double seconds) {
  constexpr double kShortest = 0.1;  // seconds
  std::vector<Slot> slots;
  for (auto beat = static_cast<int>(std::floor(grid.beat_at(0))); grid.time_of(beat) < seconds; ++beat) {
    const Slot slot{std::max(0.0, grid.time_of(beat)), std::min(seconds, grid.time_of(beat + 1)),
                    std::ranges::binary_search(grid.downbeats, beat)};
    if (slot.end - slot.start >= kShortest) slots.push_back(slot);
  }
  return slots;
}

/// How well each state explains a sound. `usual` is the total of the song's mean notes.
std::array<double, kChordStates> fits_of(Sound sound, float usual, const std::vector<Candidate>& candidates) {
  constexpr double kBassWeight = 0.2;
  const double presence = ramp(total_of(sound.notes) / usual, 0.03, 0.15);
  const double bass_total = total_of(sound.bass) + 0.05 * total_of(sound.notes) + 1e-6;
  // A root evens out the doubled notes and the single ones. What every pitch class has is noise.
  for (float& note : sound.notes) note = std::pow(note, 0.7);
  const float noise = std::ranges::min(sound.notes);
  for (float& note : sound.notes) note -= noise;

  std::array<double, kChordStates> fits{};
  for (std::size_t state = 0; state < kNoChord; ++state) {
    const auto& [chord, notes, prior] = candidates[state];
    fits[state] =
        presence * (likeness(sound.notes, notes) + kBassWeight * sound.bass[chord.bass] / bass_total) + prior;
  }
  fits[kNoChord] = 0.5;
  return fits;
}

std::vector<std::size_t> likeliest_states(const std::vector<Slot>& slots, const Notes& notes, float usual,
                                          const std::vector<Candidate>& candidates) {
  // In seconds of a perfect fit.
  constexpr double kChangeCost = 0.12;
  constexpr double kChangeCostAtBar = 0.05;
  struct Step {
    std::size_t leader = 0;            // the best state before it
    std::bitset<kChordStates> change;  // whether each state is best reached from that one
  };
  std::vector<Step> steps(slots.size());
  std::array<double, kChordStates> totals{};
  for (std::size_t place = 0; place < slots.size(); ++place) {
    const auto& [start, end, starts_bar] = slots[place];
    const auto fits = fits_of(notes.between(start, end), usual, candidates);
    Step& step = steps[place];
    step.leader = place_of_largest(totals);
    const double changed = totals[step.leader] - (starts_bar ? kChangeCostAtBar : kChangeCost);
    for (std::size_t state = 0; state < kChordStates; ++state) {
      step.change[state] = changed > totals[state];
      totals[state] = std::max(changed, totals[state]) + (end - start) * fits[state];
    }
  }
  std::vector<std::size_t> states(slots.size());
  std::size_t state = place_of_largest(totals);
  for (Index place = std::ssize(slots) - 1; place >= 0; --place) {
    states[place] = state;
    if (steps[place].change[state]) state = steps[place].leader;
  }
  return states;
}

}  // namespace

std::vector<ChordSpan> find_chords(const Notes& notes, const BeatGrid& grid, double seconds,
                                   std::optional<Key> key) {
  constexpr float kFaintest = 0.1F;  // against the level of the song
  const float usual = std::max(kFaintest, total_of(notes.between(0, seconds).notes));
  const BeatGrid quarter_seconds{.beats = {0, 0.25}};
  const std::vector<Slot> slots = slots_of(grid.empty() ? quarter_seconds : grid, seconds);
  const std::vector<Candidate> candidates = all_candidates(key);
  const std::vector<std::size_t> states = likeliest_states(slots, notes, usual, candidates);

  std::vector<ChordSpan> spans;
  for (std::size_t place = 0; place < slots.size(); ++place) {
    if (states[place] == kNoChord) continue;
    if (place == 0 || states[place] != states[place - 1])
      spans.push_back({.start = slots[place].start, .chord = candidates[states[place]].chord});
    spans.back().end = slots[place].end;
  }
  return spans;
}

}  // namespace unbraid::analysis
