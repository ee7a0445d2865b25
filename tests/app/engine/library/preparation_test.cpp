#include <cmath>

#include "app/engine/library/set_export.h"
#include "dsp/analysis/loudness.h"
#include "tests/app/engine/library/library_fixture.h"
#include "tests/support/gain_model.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

double lufs_of(const AudioBuffer& audio) {
  BufferSource source(audio, 44100);
  return measure_loudness(source).lufs.value();
}

class Preparation : public WithLibrary {
 protected:
  EntryId add_entry(const fs::path& file) {
    return library.sets.insert(set.id, std::vector{add_file(file)}).at(0);
  }
  PlannedSong plan(EntryId entry) { return plan_entry(library, entry, "shares").value(); }

  std::shared_ptr<GainNetwork> network =
      std::make_shared<GainNetwork>(std::vector<std::string>{"other", "vocals"}, std::vector{0.5F, 0.5F});
  Workshop workshop{library, cache, "shares",
                    [this](const std::string& name) { return model_of(name, network); }};
  SetList set{library.sets.create("Friday"), "../AC/DC: {live}?"};
};

TEST_F(Preparation, MeasuresAnEntryAsItSoundsAndAgainOnlyWhenThatChanges) {
  const EntryId entry = add_entry(write_song("song.wav", 1));
  EXPECT_FALSE(plan(entry).is_ready());
  prepare_entry(workshop, entry);
  ASSERT_TRUE(plan(entry).is_ready());
  const double whole = plan(entry).entry.lufs.value();
  EXPECT_NEAR(whole, lufs_of(read_audio(folder / "song.wav")), 0.01);
  EXPECT_NEAR(whole + matching_gain_db(whole), kSetLoudness, 1e-4);

  library.memories.keep(plan(entry).song.id, {.arrangement = {.master_db = -3, .loops = {{{1, 9}, "Solo"}}}});
  EXPECT_TRUE(plan(entry).is_ready());
  library.sets.set_performance(entry, {.strips = Strips{{"vocals", {.mute = true}}}});
  EXPECT_FALSE(plan(entry).is_ready());
  const int chunks = network->chunks;
  prepare_entry(workshop, entry);
  EXPECT_NEAR(plan(entry).entry.lufs.value(), whole - 6.02, 0.05);
  EXPECT_EQ(network->chunks, chunks);
  EXPECT_FALSE(plan_entry(library, entry, "another model")->is_ready());
}

TEST_F(Preparation, CountsAMonoSongAsItIsHeardFromTwoLoudspeakers) {
  const EntryId mono = add_entry(write_audio(folder / "mono.wav", tone(1, 30000, 440, 44100)));
  prepare_entry(workshop, mono);
  EXPECT_NEAR(plan(mono).entry.lufs.value(), lufs_of(tone(2, 30000, 440, 44100)), 0.05);
}

TEST_F(Preparation, SurveysEachSongOnceEvenOneThatCannotBeDecoded) {
  const SongId good = add_file(write_song("good.wav", 1));
  const SongId spoilt = add_file(write_song("spoilt.wav", 2));
  const SongId gone = add_file(write_song("gone.wav", 3));
  write_bytes(folder / "spoilt.wav", "no longer audio");
  fs::remove(folder / "gone.wav");
  for (int turn = 0; turn < 3; ++turn) survey_song(workshop, library.songs.next_to_survey().value());
  EXPECT_EQ(library.songs.count_to_survey(), 0);
  EXPECT_NEAR(library.songs.get(good)->lufs.value(), lufs_of(read_audio(folder / "good.wav")), 0.01);
  EXPECT_THAT(library.songs.get(spoilt)->problem, HasSubstr("spoilt.wav"));
  EXPECT_TRUE(library.songs.get(gone)->missing);
}

TEST_F(Preparation, ExportsWhatItCanIntoANewFolderAtOneLoudness) {
  add_entry(write_audio(folder / "quiet.wav", noise(2, 30000, 1, 0.01F)));
  add_entry(write_song("gone.wav", 2));
  const EntryId sung =
      add_entry(write_song("loud.wav", 3, {.fields = {{"TITLE", {"A/B"}}, {"ARTIST", {"Band"}}}}));
  library.sets.set_note(sung, "Ann");
  fs::remove(folder / "gone.wav");

  const SetExport first = export_set(workshop, set, AudioFormat::flac, folder / "out");
  EXPECT_EQ(first.folder.parent_path(), folder / "out");
  EXPECT_THAT(first.failures, ElementsAre(HasSubstr("gone.wav")));
  EXPECT_THAT(names_under(first.folder), ElementsAre("01 quiet.flac", "03 A_B (Ann).flac", "Playlist.m3u8"));
  EXPECT_EQ(contents_of(first.folder / "Playlist.m3u8"),
            "#EXTM3U\n#EXTINF:1,quiet\n01 quiet.flac\n#EXTINF:1,Band - A/B (Ann)\n03 A_B (Ann).flac\n");
  for (const fs::path& file : first.files) EXPECT_NEAR(lufs_of(read_audio(file)), kSetLoudness, 0.1) << file;
  EXPECT_NE(export_set(workshop, set, AudioFormat::flac, folder / "out").folder, first.folder);
}

}  // namespace
}  // namespace unbraid::test
