#include "tests/app/engine/library/library_fixture.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Order = SongQuery::Order;

using LibrarySongs = WithLibrary;

const Project kWork{.arrangement = {.strips = {{"bass", {.mute = true}}},
                                    .speed = 0.8,
                                    .semitones = -2,
                                    .loops = {{{100, 900}, "Solo"}}},
                    .loop = FrameRange{100, 900},
                    .looping = true};

TEST_F(LibrarySongs, TakeTheirFactsFromTagsAndLeaveTheFilesAlone) {
  SKIP_ON_WINDOWS("it needs a symbolic link, and a name that is not Unicode");
  Tags tags{.fields = {{"TITLE", {"Ace\nof Spades"}},
                       {"ARTIST", {"Motörhead"}},
                       {"BPM", {"140,5"}},
                       {"INITIALKEY", {"2A"}}},
            .cover = tiny_cover()};
  write_song("music/a.wav", 1, tags);
  write_song("music/deep/No tags \xff.wav", 2);
  write_bytes(folder / "music/broken.mp3", "this is not audio");
  const auto before = hashes_under(folder / "music");

  const Intake intake = add_to_library(library, std::vector{folder / "music"});
  ASSERT_EQ(intake.songs.size(), 2);
  EXPECT_THAT(intake.refusals, ElementsAre(HasSubstr("broken.mp3")));
  const LibrarySong tagged = *library.songs.get(intake.songs[0]);
  EXPECT_EQ(tagged.title, "Ace of Spades");
  EXPECT_EQ(tagged.bpm, 140.5);
  EXPECT_EQ(tagged.key, key_named("Eb minor"));
  EXPECT_NEAR(tagged.seconds, 30000 / 44100.0, 1e-3);
  EXPECT_EQ(library.songs.thumbnail(tagged.cover), "small image/png");
  EXPECT_EQ(library.songs.get(intake.songs[1])->file.filename(), "No tags \xff.wav");
  EXPECT_EQ(library.songs.get(intake.songs[1])->title, "No tags ?");

  fs::create_directory_symlink(folder / "music", folder / "link");
  EXPECT_EQ(add_to_library(library, std::vector{folder / "link"}).songs, intake.songs);
  library.songs.remove(intake.songs);
  EXPECT_EQ(library.songs.count(), 0);
  EXPECT_EQ(library.songs.thumbnail(tagged.cover), "");
  EXPECT_EQ(hashes_under(folder / "music"), before);
}

TEST_F(LibrarySongs, AreFoundByAnyWordsWhateverTheirCaseAndAccents) {
  add(made_up("Don’t Stop", "Beyoncé"));
  add(made_up("100% '; DROP TABLE songs", "Straße"));
  add(made_up("東京", "ЛЮБЭ"));
  EXPECT_THAT(titles({"BEYONCE don't"}), ElementsAre("Don’t Stop"));
  EXPECT_THAT(titles({"dont"}), ElementsAre("Don’t Stop"));
  EXPECT_THAT(titles({"beyonce strasse"}), IsEmpty());
  EXPECT_THAT(titles({"%"}), ElementsAre(HasSubstr("100%")));
  EXPECT_THAT(titles({"'; drop strasse"}), ElementsAre(HasSubstr("100%")));
  EXPECT_THAT(titles({"京 любэ"}), ElementsAre("東京"));
  EXPECT_EQ(titles({"  "}).size(), 3);
}

TEST_F(LibrarySongs, SortWithTheUnknownLastAndPreferACorrectionToATag) {
  SongFacts tagged = made_up("b", "Zed");
  tagged.bpm = 90;
  tagged.key = key_named("10A");
  const SongId first = add(tagged);
  const SongId second = add(made_up("Á", "abba"));
  add(made_up("c"));
  for (const SongId song : {first, second})
    library.songs.note_survey(song, {.grid = BeatGrid::regular(120, 0, 4, 10), .key = key_named("2B")});
  EXPECT_THAT(titles({.order = Order::title}), ElementsAre("Á", "b", "c"));
  EXPECT_THAT(titles({.order = Order::artist, .descending = true}), ElementsAre("b", "Á", "c"));
  EXPECT_THAT(titles({.order = Order::tempo}), ElementsAre("b", "Á", "c"));
  EXPECT_THAT(titles({.order = Order::key}), ElementsAre("Á", "b", "c"));

  library.memories.keep(first, {.model = "own", .arrangement = {.grid = BeatGrid::regular(180, 0, 4, 10)}});
  EXPECT_THAT(titles({.order = Order::tempo}), ElementsAre("Á", "b", "c"));
  library.songs.note_stems(first, {"own", {"x"}});
  library.songs.note_stems(second, {"former", {"y"}});
  EXPECT_THAT(titles({.order = Order::stems, .usual_model = "usual"}), ElementsAre("b", "Á", "c"));
  EXPECT_FALSE(library.songs.get(second)->has_stems("usual"));
}

TEST_F(LibrarySongs, KeepEveryKey) {
  const SongId song = add(made_up("a"));
  for (int index = 0; index < 2 * kPitchClasses; ++index) {
    const Key key{index / 2, index % 2 == 0 ? Mode::major : Mode::minor};
    library.songs.note_survey(song, {.key = key});
    EXPECT_EQ(library.songs.get(song)->key, key);
  }
}

TEST_F(LibrarySongs, RememberThemselvesWhenMovedRetaggedOrBoth) {
  const SongId song = meet(write_song("a/one.wav", 1)).song;
  library.memories.keep(song, kWork);
  library.memories.keep_position(song, 1234);

  fs::rename(folder / "a", folder / "b");
  EXPECT_EQ(add_file(folder / "b/one.wav"), song) << "a move needs no decoding";

  write_song("b/one.wav", 1, {.fields = {{"TITLE", {"Retagged"}}}});
  refresh_library(library, cache);
  EXPECT_THAT(titles(), ElementsAre("Retagged"));

  fs::remove_all(folder / "b");
  refresh_library(library, cache);
  EXPECT_TRUE(library.songs.get(song)->missing);
  const fs::path both = write_song("c/two.wav", 1, {.fields = {{"TITLE", {"Moved as well"}}}});
  const SetId set = library.sets.create("Set");
  library.sets.insert(set, std::vector{add_file(both)});
  const Acquaintance met = meet(both);
  EXPECT_EQ(met.song, song);
  EXPECT_THAT(titles(), ElementsAre("Moved as well"));
  EXPECT_EQ(library.sets.entries(set).at(0).song, song);
  Project expected = kWork;
  expected.source = library_path(both);
  expected.position = 1234;
  EXPECT_EQ(met.project, expected);
}

TEST_F(LibrarySongs, AreToldFromTheirCopiesAndFollowExchangedNames) {
  const SongId one = meet(write_song("1.wav", 1)).song;
  const SongId two = meet(write_song("2.wav", 2)).song;
  const SongId copy = meet(write_song("copy.wav", 1)).song;
  EXPECT_NE(copy, one);
  library.songs.remove(std::vector{copy});
  write_song("1.wav", 2);
  write_song("2.wav", 1);
  EXPECT_EQ(meet(folder / "1.wav").song, two);
  EXPECT_EQ(meet(folder / "2.wav").song, one);
  EXPECT_EQ(library.songs.count(), 2);
}

TEST_F(LibrarySongs, AdoptAProjectBesideThemAndOfferALaterOne) {
  const fs::path file = write_song("song.wav", 1);
  Project shared = kWork;
  shared.source = file;
  shared.source_hash = open_song(file).profile.hash;
  save_project(folder / "from Ann.unbraid", shared);
  fs::last_write_time(folder / "from Ann.unbraid", fs::file_time_type::clock::now() - std::chrono::hours(1));
  save_project(folder / "song.unbraid", {.source = folder / "other.wav", .source_hash = "other"});
  write_bytes(folder / "damaged.unbraid", "{");

  Acquaintance met = meet(file);
  EXPECT_TRUE(met.adopted);
  EXPECT_EQ(met.project.arrangement, kWork.arrangement);
  library.memories.keep(met.song, {.arrangement = {.semitones = 5}});
  EXPECT_EQ(meet(file).project_beside, "");

  fs::last_write_time(folder / "from Ann.unbraid", fs::file_time_type::clock::now() + std::chrono::hours(1));
  met = meet(file);
  EXPECT_FALSE(met.adopted);
  EXPECT_EQ(met.project_beside.filename(), "from Ann.unbraid");
  EXPECT_EQ(met.project.arrangement.semitones, 5);
}

TEST_F(LibrarySongs, LoseTheirStemsToEvictionUnlessThoseAreHeld) {
  const SongId song = add_file(write_song("song.wav", 1));
  cache.open("key", 100);
  library.songs.note_stems(song, {"model", {"key"}});
  std::optional<File> held = cache.hold("key");
  cache.shrink_to(0);
  refresh_library(library, cache);
  EXPECT_TRUE(library.songs.get(song)->has_stems("model"));
  held.reset();
  cache.shrink_to(0);
  refresh_library(library, cache);
  EXPECT_FALSE(library.songs.get(song)->has_stems("model"));
  EXPECT_FALSE(cache.hold("key"));
}

}  // namespace
}  // namespace unbraid::test
