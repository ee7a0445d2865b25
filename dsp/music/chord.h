#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "dsp/music/key.h"

namespace unbraid {

enum class ChordKind { major, minor, dominant7, major7, minor7 };

inline constexpr std::array kChordKinds{ChordKind::major, ChordKind::minor, ChordKind::dominant7,
                                        ChordKind::major7, ChordKind::minor7};

/// Semitones above the root, from the root up.
std::span<const int> intervals_of(ChordKind kind);

struct Chord {
  int root = 0;  // a pitch class, as is the bass note
  ChordKind kind = ChordKind::major;
  int bass = 0;

  /// Such as "Am7" or "C/E", spelt to suit `key`.
  std::string name(std::optional<Key> key = {}) const;

  Chord transposed(int semitones) const {
    return {pitch_class(root + semitones), kind, pitch_class(bass + semitones)};
  }

  bool operator==(const Chord&) const = default;
};

/// Reads what Chord::name writes.
std::optional<Chord> chord_named(std::string_view name);

struct ChordSpan {
  double start = 0;  // seconds
  double end = 0;
  Chord chord;

  bool operator==(const ChordSpan&) const = default;
};

}  // namespace unbraid
