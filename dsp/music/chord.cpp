#include "dsp/music/chord.h"

#include "dsp/base/text.h"

namespace unbraid {
namespace {

struct KindFacts {
  std::string_view suffix;
  std::array<int, 4> intervals;
  std::size_t notes;
};

constexpr std::array<KindFacts, kChordKinds.size()> kKindFacts{{{"", {0, 4, 7}, 3},
                                                                {"m", {0, 3, 7}, 3},
                                                                {"7", {0, 4, 7, 10}, 4},
                                                                {"maj7", {0, 4, 7, 11}, 4},
                                                                {"m7", {0, 3, 7, 10}, 4}}};

const KindFacts& facts_of(ChordKind kind) {
  return kKindFacts[static_cast<std::size_t>(kind)];
}

/// On the line of fifths, where C is 0, the twelve places around the middle of the key's scale are its own.
bool is_spelt_flat(int note, std::optional<Key> key) {
  const int flattest = key.value_or(Key{}).sharps() - 4;
  return flattest + pitch_class(note * 7 - flattest) < 0;
}

/// Takes a note's name off the front of `text`.
std::optional<int> take_note(std::string_view& text) {
  const std::size_t length = text.size() > 1 && (text[1] == '#' || text[1] == 'b') ? 2 : 1;
  const std::optional<Key> key = key_named(text.substr(0, length));
  if (!key || text.front() < 'A' || text.front() > 'G') return std::nullopt;
  text.remove_prefix(length);
  return key->tonic;
}

}  // namespace

std::span<const int> intervals_of(ChordKind kind) {
  return std::span(facts_of(kind).intervals).first(facts_of(kind).notes);
}

std::string Chord::name(std::optional<Key> key) const {
  std::string upper = concat(note_name(root, is_spelt_flat(root, key)), facts_of(kind).suffix);
  if (bass == root) return upper;
  const bool is_major_third = pitch_class(bass - root) == 4;  // E/G#, even in a key that would have Ab
  return concat(upper, '/', note_name(bass, is_spelt_flat(is_major_third ? root : bass, key)));
}

std::optional<Chord> chord_named(std::string_view name) {
  const std::optional<int> root = take_note(name);
  std::optional<int> bass = root;
  const std::size_t slash = name.find('/');
  if (slash != std::string_view::npos) {
    std::string_view below = name.substr(slash + 1);
    bass = take_note(below);
    if (!below.empty()) return std::nullopt;
  }
  if (!root || !bass) return std::nullopt;
  for (const ChordKind kind : kChordKinds) {
    if (facts_of(kind).suffix == name.substr(0, slash)) return Chord{*root, kind, *bass};
  }
  return std::nullopt;
}

}  // namespace unbraid
