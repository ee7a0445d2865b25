#include "dsp/music/key.h"

#include <algorithm>
#include <array>

#include "dsp/base/text.h"

namespace unbraid {
namespace {

using NoteNames = std::array<std::string_view, kPitchClasses>;
constexpr NoteNames kWithSharps{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
constexpr NoteNames kWithFlats{"C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"};

constexpr int kFifth = 7;  // semitones

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<Key> key_on_wheel(std::string_view lower_name) {
  for (int tonic = 0; tonic < kPitchClasses; ++tonic) {
    for (const Mode mode : {Mode::major, Mode::minor}) {
      if (const Key key{tonic, mode}; lower_case(key.camelot()) == lower_name) return key;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view note_name(int note, bool prefer_flats) {
  return (prefer_flats ? kWithFlats : kWithSharps)[pitch_class(note)];
}

std::string Key::name() const {
  return concat(note_name(tonic, sharps() < 0), mode == Mode::major ? " major" : " minor");
}

std::string Key::short_name() const {
  return concat(note_name(tonic, sharps() < 0), mode == Mode::major ? "" : "m");
}

std::string Key::camelot() const {
  constexpr int kHourOfC = 8;
  return concat(pitch_class(sharps() + kHourOfC - 1) + 1, mode == Mode::major ? 'B' : 'A');
}

// Six sharps and six flats are the same notes. Custom has F# major, but Eb minor.
int Key::sharps() const {
  const int fifths = pitch_class((mode == Mode::major ? tonic : relative().tonic) * kFifth);
  const int most = mode == Mode::major ? 6 : 5;
  return fifths > most ? fifths - kPitchClasses : fifths;
}

Key Key::relative() const {
  return mode == Mode::major ? Key{pitch_class(tonic - 3), Mode::minor}
                             : Key{pitch_class(tonic + 3), Mode::major};
}

int Key::semitones_to(Key target) const {
  const Key same_mode = target.mode == mode ? target : target.relative();
  return pitch_class(same_mode.tonic - tonic + 6) - 6;
}

std::optional<Key> key_named(std::string_view name) {
  std::string compact = lower_case(name);
  std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '-'; });
  std::string_view rest = compact;
  take_prefix(rest, "0");
  if (const std::optional<Key> key = key_on_wheel(rest)) return key;

  constexpr std::string_view kLetters = "c d ef g a b";
  rest = compact;
  if (rest.empty() || kLetters.find(rest.front()) == std::string_view::npos) return std::nullopt;
  int tonic = static_cast<int>(kLetters.find(rest.front()));
  rest.remove_prefix(1);
  if (take_prefix(rest, "#") || take_prefix(rest, "♯") || take_prefix(rest, "sharp")) {
    ++tonic;
  } else if (take_prefix(rest, "b") || take_prefix(rest, "♭") || take_prefix(rest, "flat")) {
    --tonic;
  }
  if (rest.empty() || rest == "maj" || rest == "major") return Key{pitch_class(tonic), Mode::major};
  if (rest == "m" || rest == "min" || rest == "minor") return Key{pitch_class(tonic), Mode::minor};
  return std::nullopt;
}

}  // namespace unbraid
