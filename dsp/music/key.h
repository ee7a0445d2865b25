#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unbraid {

constexpr int kPitchClasses = 12;

/// A note without its octave: 0 is C, and 11 is B.
constexpr int pitch_class(int semitones_above_c) {
  return (semitones_above_c % kPitchClasses + kPitchClasses) % kPitchClasses;
}

/// Such as "F#" or "Bb".
std::string_view note_name(int note, bool prefer_flats);

enum class Mode { major, minor };

struct Key {
  int tonic = 0;  // a pitch class
  Mode mode = Mode::major;

  /// Such as "F# minor".
  std::string name() const;
  /// As tags have it, such as "F#m" or "Db".
  std::string short_name() const;
  /// Its place on the wheel that DJs mix by, such as "11A".
  std::string camelot() const;
  /// The sharps in its signature, from -6 to 6. Flats count as negative.
  int sharps() const;

  Key transposed(int semitones) const { return {pitch_class(tonic + semitones), mode}; }
  /// The key of the other mode that has the same signature.
  Key relative() const;
  /// The smallest shift, from -6 to 5, to `target`, or to its relative if the modes differ.
  int semitones_to(Key target) const;

  bool operator==(const Key&) const = default;
};

/// Reads any of a key's three names, in any case and either spelling, and the likes of "a min" and "E♭".
std::optional<Key> key_named(std::string_view name);

}  // namespace unbraid
