#include <thread>

#include "dsp/base/text.h"
#include "tests/app/engine/library/library_fixture.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Trouble = LibraryTrouble::Kind;

class LibraryOnDisk : public WithLibrary {
 protected:
  /// Uses a library of these bytes as a window would, and returns its trouble.
  std::optional<LibraryTrouble> use_and_compare(const std::string& bytes) {
    const TemporaryFolder own;
    const fs::path file = write_bytes(own / "library.sqlite", bytes);
    std::optional<LibraryTrouble> trouble;
    {
      Library opened(file);
      trouble = opened.file.trouble();
      if (trouble)
        opened.sets.insert(opened.sets.create("Tonight"), opened.songs.add(std::vector{made_up("a")}));
    }
    EXPECT_EQ(contents_of(file), bytes);
    return trouble;
  }

  const std::string version_1 = contents_of(fixture("library/version-1.sqlite"));
};

TEST_F(LibraryOnDisk, OpensVersionOneWhole) {
  Library old(write_bytes(folder / "old.sqlite", version_1));
  ASSERT_EQ(old.file.trouble(), std::nullopt);
  const LibrarySong song = *old.songs.get(old.songs.find({"motorhead"}).at(0));
  EXPECT_EQ(song.file, "/music/Ace.flac");
  EXPECT_EQ(song.bpm, 140.5);
  EXPECT_EQ(song.key, key_named("Eb minor"));
  EXPECT_EQ(old.songs.thumbnail(song.cover), "a picture");
  const Project project = old.memories.recall(song).project;
  EXPECT_EQ(project.position, 1234);
  EXPECT_EQ(project.arrangement, (Arrangement{.strips = {{"bass", {.mute = true}}},
                                              .speed = 0.8,
                                              .semitones = -2,
                                              .loops = {{{100, 900}, "Solo"}}}));
  const SetList set = old.sets.all().at(0);
  EXPECT_EQ(set.name, "Friday");
  EXPECT_TRUE(set.waits);
  const std::vector<SetEntry> entries = old.sets.entries(set.id);
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[0].performance, Performance{});
  EXPECT_EQ(entries[1].song, song.id);
  EXPECT_EQ(entries[1].note, "Ann");
  EXPECT_EQ(entries[1].performance, (Performance{3, 0.9, Strips{{"vocals", {.mute = true}}}}));
}

TEST_F(LibraryOnDisk, IsLeftAsItIsWhenDamaged) {
  constexpr std::size_t kPage = 4096;
  std::vector<std::string> damaged{"Just some text, which is no database at all.",
                                   version_1.substr(0, version_1.size() / 2)};
  for (std::size_t start = 0; start < version_1.size(); start += kPage)
    damaged.push_back(std::string(version_1).replace(start, kPage, kPage, '\x5a'));
  sqlite::Database(folder / "foreign.sqlite").run("CREATE TABLE recipes (name)");
  damaged.push_back(contents_of(folder / "foreign.sqlite"));
  for (const std::string& bytes : damaged) {
    const std::optional<LibraryTrouble> trouble = use_and_compare(bytes);
    ASSERT_TRUE(trouble);
    EXPECT_EQ(trouble->kind, Trouble::damaged);
    EXPECT_THAT(trouble->message, HasSubstr("library.sqlite"));
  }
}

TEST_F(LibraryOnDisk, IsSetAsideOnlyWhenAskedAndOnlyOnce) {
  const fs::path file = write_bytes(folder / "bad/library.sqlite", "This is no database at all.");
  Library one(file);
  Library other(file);
  const std::optional<fs::path> aside = one.file.start_anew();
  one.songs.add(std::vector{made_up("a")});
  EXPECT_EQ(other.file.start_anew(), std::nullopt);
  EXPECT_EQ(other.songs.count(), 1);
  EXPECT_EQ(contents_of(aside.value()), "This is no database at all.");
}

TEST_F(LibraryOnDisk, IsLeftAsItIsWhenNewer) {
  const fs::path file = write_bytes(folder / "newer.sqlite", version_1);
  sqlite::Database(file).run("PRAGMA user_version = 7");
  const std::optional<LibraryTrouble> trouble = use_and_compare(contents_of(file));
  EXPECT_EQ(trouble.value().kind, Trouble::newer);
  EXPECT_THAT(trouble->message, HasSubstr("format 7"));
  EXPECT_EQ(Library(file).file.start_anew(), std::nullopt);

  sqlite::Database(database).run("PRAGMA user_version = 7");
  EXPECT_THAT([&] { add(made_up("a")); }, fails_with("format 7"));
  EXPECT_EQ(library.songs.count(), 0);
}

TEST_F(LibraryOnDisk, RefusesTheMemoryOfANewerRelease) {
  const fs::path file = write_song("song.wav", 1);
  library.memories.keep(meet(file).song, {});
  library.file.run(R"(UPDATE memories SET project = '{"format": "unbraid-project", "version": 99}')");
  EXPECT_THAT([&] { meet(file); }, fails_with("project format 99"));
}

TEST_F(LibraryOnDisk, IsSharedByWindowsThatStartTogether) {
  constexpr int kWindows = 4;
  constexpr int kSongsEach = 25;
  const fs::path file = folder / "shared.sqlite";
  {
    std::array<std::jthread, kWindows> windows;
    for (int number = 0; number < kWindows; ++number) {
      windows[number] = std::jthread([&, number] {
        Library own(file);
        for (int song = 0; song < kSongsEach; ++song)
          own.songs.add(std::vector{made_up(concat(number, '-', song))});
      });
    }
  }
  Library one(file);
  Library other(file);
  EXPECT_EQ(one.songs.count(), kWindows * kSongsEach);
  const std::int64_t revision = one.file.revision();
  EXPECT_EQ(one.file.revision(), revision);
  other.memories.keep(1, {.arrangement = {.semitones = 2}});
  EXPECT_NE(one.file.revision(), revision);
  one.memories.keep_position(1, 500);
  EXPECT_EQ(one.memories.recall({.id = 1}).project.arrangement.semitones, 2);
}

}  // namespace
}  // namespace unbraid::test
