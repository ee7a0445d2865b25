#include <gmock/gmock.h>

#include "dsp/music/analysis.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

TEST(Key, HasTheNamesThatMusiciansAndDjsUse) {
  const auto names_of = [](Key key) { return key.name() + ", " + key.short_name() + ", " + key.camelot(); };
  EXPECT_EQ(names_of({0, Mode::major}), "C major, C, 8B");
  EXPECT_EQ(names_of({9, Mode::minor}), "A minor, Am, 8A");
  EXPECT_EQ(names_of({11, Mode::major}), "B major, B, 1B");
  EXPECT_EQ(names_of({6, Mode::major}), "F# major, F#, 2B");
  EXPECT_EQ(names_of({3, Mode::minor}), "Eb minor, Ebm, 2A");
  EXPECT_EQ(names_of({1, Mode::major}), "Db major, Db, 3B");
  EXPECT_EQ(names_of({1, Mode::minor}), "C# minor, C#m, 12A");
}

TEST(Key, EveryNameReadsBack) {
  for (int tonic = 0; tonic < kPitchClasses; ++tonic) {
    for (const Key key : {Key{tonic, Mode::major}, Key{tonic, Mode::minor}}) {
      for (const std::string& name : {key.name(), key.short_name(), key.camelot()})
        EXPECT_EQ(key_named(name), key) << name;
    }
  }
  for (const char* name : {"bb min", "B♭m", "A♯ MINOR", "B-flat minor", "03a"})
    EXPECT_EQ(key_named(name), (Key{10, Mode::minor})) << name;
  for (const char* name : {"", " ", "H", "13A", "0A", "8", "C dorian", "C##"})
    EXPECT_FALSE(key_named(name)) << name;
}

TEST(Key, ShiftsTheShortWay) {
  const Key c_major{0, Mode::major};
  EXPECT_EQ(c_major.semitones_to({10, Mode::major}), -2);
  EXPECT_EQ(c_major.semitones_to({5, Mode::major}), 5);
  EXPECT_EQ(c_major.semitones_to({11, Mode::minor}), 2);
  EXPECT_EQ(c_major.transposed(-13).name(), "B major");
}

TEST(Chord, IsSpeltToSuitTheKey) {
  EXPECT_EQ((Chord{10, ChordKind::major, 10}.name(key_named("C"))), "Bb");
  EXPECT_EQ((Chord{10, ChordKind::minor7, 10}.name(key_named("F#"))), "A#m7");
  EXPECT_EQ((Chord{4, ChordKind::dominant7, 8}.name(key_named("Am"))), "E7/G#");
  EXPECT_EQ((Chord{0, ChordKind::minor, 3}.name(key_named("Cm"))), "Cm/Eb");
}

TEST(Chord, EveryNameReadsBack) {
  for (int root = 0; root < kPitchClasses; ++root) {
    for (const ChordKind kind : kChordKinds) {
      for (const int interval : intervals_of(kind)) {
        const Chord chord{root, kind, pitch_class(root + interval)};
        EXPECT_EQ(chord_named(chord.name()), chord) << chord.name();
      }
    }
  }
  for (const char* name : {"", "/", "C/", "C/E/G", "Csus4", "8A"}) EXPECT_FALSE(chord_named(name)) << name;
}

TEST(BeatGrid, ARegularOneReachesBackFromItsBarLine) {
  const BeatGrid grid = BeatGrid::regular(120, 2, 3, 3.25);
  EXPECT_THAT(grid.beats, ElementsAre(0, 0.5, 1, 1.5, 2, 2.5, 3));
  EXPECT_THAT(grid.downbeat_times(), ElementsAre(0.5, 2));
}

TEST(BeatGrid, TheTempoAtEachEndCarriesOn) {
  const BeatGrid grid{.beats = {1, 1.5, 2.5}};
  for (const auto& [seconds, beat] : {std::pair{0.0, -2.0}, {1.25, 0.5}, {2.0, 1.5}, {4.5, 4.0}}) {
    EXPECT_DOUBLE_EQ(grid.beat_at(seconds), beat);
    EXPECT_DOUBLE_EQ(grid.time_of(beat), seconds);
  }
}

TEST(AnalysisJson, TheFirstVersionOpensWhole) {
  const Analysis expected{
      .grid = {.beats = {0.25, 0.75, 1.25, 1.75, 2.25},
               .downbeats = {1, 4},
               .meter = 3,
               .bpm = 120,
               .steady = true},
      .tempo_confidence = 0.75,
      .key = Key{7, Mode::minor},
      .key_confidence = 0.5,
      .tuning_cents = -12.5,
      .chords = {{0.25, 1.25, {7, ChordKind::minor7, 7}}, {1.75, 2.5, {3, ChordKind::major, 10}}},
      .loudness = {-14.25, -0.5}};
  EXPECT_EQ(analysis_from_json(contents_of(fixture("analysis/version-1.json"))), expected);
  EXPECT_EQ(analysis_from_json(to_json(expected)), expected);
  EXPECT_EQ(analysis_from_json(to_json(Analysis{})), Analysis{});
}

TEST(AnalysisJson, DamageIsNamed) {
  const auto reading_with = [](const std::string& from, const std::string& to) {
    std::string text = contents_of(fixture("analysis/version-1.json"));
    text.replace(text.find(from), from.size(), to);
    return [text] { analysis_from_json(text); };
  };
  EXPECT_THAT(reading_with("\"version\":1", "\"version\":2"), fails_with("newer release"));
  EXPECT_THAT(reading_with("0.75,1.25", "1.25,0.75"), fails_with("not in order"));
  EXPECT_THAT(reading_with("[1,4]", "[1,5]"), fails_with("bar lines"));
  EXPECT_THAT(reading_with("[1,4]", "[1,4294967300]"), fails_with("out of range"));
  EXPECT_THAT(reading_with("Gm7", "G13"), fails_with("chord is unknown"));
  EXPECT_THAT(reading_with("}]", "}"), fails_with("cannot read the analysis"));
}

}  // namespace
}  // namespace unbraid::test
