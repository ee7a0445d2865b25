#include <random>

#include "tests/app/engine/library/library_fixture.h"

namespace unbraid::test {
namespace {

using LibrarySets = WithLibrary;

std::vector<EntryId> ids_of(const std::vector<SetEntry>& entries) {
  std::vector<EntryId> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &SetEntry::id);
  return ids;
}

TEST_F(LibrarySets, KeepTheOrderThatAPlainListWould) {
  const std::vector<SongId> songs{add(made_up("a")), add(made_up("b"))};
  const SetId set = library.sets.create("Friday");
  std::vector<EntryId> expected = library.sets.insert(set, songs);
  std::mt19937 random(7);
  for (int step = 0; step < 40; ++step) {
    const std::size_t place = random() % (expected.size() + 1);
    const auto before = place < expected.size() ? std::optional(expected[place]) : std::nullopt;
    std::vector<EntryId> front;
    std::vector<EntryId> middle;
    std::vector<EntryId> back;
    const bool inserts = step % 4 == 0;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      std::vector<EntryId>& unmoved = index < place ? front : back;
      (!inserts && random() % 3 == 0 ? middle : unmoved).push_back(expected[index]);
    }
    if (inserts) {
      middle = library.sets.insert(set, songs, before);
    } else {
      library.sets.move(set, middle, before);
    }
    expected = front;
    expected.insert(expected.end(), middle.begin(), middle.end());
    expected.insert(expected.end(), back.begin(), back.end());
    ASSERT_EQ(ids_of(library.sets.entries(set)), expected) << "step " << step;
  }
}

TEST_F(LibrarySets, GiveEachEntryAKeyAndAMixOfItsOwn) {
  const SongId song = add(made_up("a"));
  const SetId set = library.sets.create("Friday");
  const std::vector<EntryId> entries = library.sets.insert(set, std::vector{song, song});
  library.sets.set_performance(entries[0], {.semitones = 0, .strips = Strips{}});
  const Arrangement own{.strips = {{"vocals", {.mute = true}}}, .speed = 0.9, .semitones = 3};
  const std::vector<SetEntry> copied = library.sets.entries(library.sets.duplicate(set, "Saturday"));
  EXPECT_EQ(copied.at(0).performance.applied_to(own), Arrangement{.speed = 0.9});
  EXPECT_EQ(copied.at(1).performance.applied_to(own), own);
  EXPECT_THAT([&] { library.sets.set_performance(entries[0], {.speed = 0}); }, fails_with("speed"));
}

TEST_F(LibrarySets, OutliveTheirSongsAndRefuseTooMany) {
  const SongId song = add(made_up("a"));
  const SetId set = library.sets.create("Friday");
  library.sets.insert(set, std::vector{song});
  EXPECT_THAT([&] { library.sets.insert(set, std::vector(kMaxSetEntries, song)); },
              fails_with("at most 500"));
  EXPECT_EQ(library.sets.entries(set).size(), 1);
  library.songs.remove(std::vector{song});
  EXPECT_THAT(library.sets.insert(set, std::vector{song}), testing::IsEmpty());
  EXPECT_THAT(library.sets.entries(set), testing::IsEmpty());
  EXPECT_THAT([&] { library.memories.keep(song, {}); }, fails_with("removed from the library"));
  EXPECT_EQ(library.sets.last_chosen(), set);
}

}  // namespace
}  // namespace unbraid::test
