#include <gmock/gmock.h>

#include <csignal>

#include "app/engine/library/preparation.h"
#include "dsp/analysis/loudness.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"
#include "dsp/render/renderer.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"
#include "ui/id_list.h"
#include "ui/singer_menu.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kSongList = "Songs";
constexpr const char* kEntryList = "Songs of the set list";
constexpr Frame kShortSong = 2 * 44100;

class LibraryWindow : public Desktop {
 protected:
  /// "Song 1" is the loudest, and each is 4 dB below the one before.
  fs::path write_song(int number) {
    const float level = 0.2F * gain_from_db(-4.0F * static_cast<float>(number - 1));
    return write_audio(folder / concat("music/Song ", number, ".wav"), noise(2, kShortSong, number, level));
  }

  /// On the window's thread. The text of a column.
  static std::vector<std::string> rows_of(const QString& name, int column = 0) {
    std::vector<std::string> rows;
    const auto* const list = qobject_cast<IdList*>(find(name));
    for (int row = 0; list != nullptr && row < list->model()->rowCount(); ++row)
      rows.push_back(list->model()->index(row, column).data().toString().toStdString());
    return rows;
  }

  void wait_for_rows(const QString& name, const testing::Matcher<std::vector<std::string>>& expected,
                     int column = 0) {
    wait_for(testing::DescribeMatcher<std::vector<std::string>>(expected),
             [&] { return expected.Matches(rows_of(name, column)); });
  }

  /// `y` is a share of the row's height.
  QPoint point_in_row(const QString& name, int row, double y = 0.5) {
    point_in(name);
    return in_window([&] {
      const auto& list = *qobject_cast<IdList*>(find(name));
      const QRect cell = list.visualRect(list.model()->index(row, 0));
      return list.viewport()->mapToGlobal(QPoint(cell.center().x(), cell.top() + qRound(cell.height() * y)));
    });
  }

  void wait_for_song(const std::string& name) {
    wait_for(name, [&] { return window->session().song() && window->session().song()->file.stem() == name; });
  }

  void open_by_search(const std::string& name) {
    keys("ctrl+l");
    point_in("Search");
    keys("ctrl+f");
    enter(name + " ");
    keys("Return");
    wait_for_song(name);
    point_in("Vocals lane");
  }

  void type_into(const QString& field, const std::string& text) {
    click(field);
    keys("ctrl+a");
    enter(text);
  }

  Project project() {
    return in_window([this] { return window->session().project(); });
  }

  static fs::path library_file() { return data_folder() / "library.sqlite"; }
};

/// The test runs twice over. One process starts the X server and checks the outcome, and the other, which
/// shares its display and its home, does the work and is killed.
class KilledWindow : public LibraryWindow {
 protected:
  static constexpr const char* kVictim = "UNBRAID_TEST_VICTIM";

  void SetUp() override {
    if (!environment(kVictim)) Desktop::SetUp();
  }

  void work_until_killed(const std::function<void()>& script) {
    const fs::path home = *environment("HOME");
    const ScopedVariable config("XDG_CONFIG_HOME", home / "config");
    const ScopedVariable cache("XDG_CACHE_HOME", home / "cache");
    const ScopedVariable data("XDG_DATA_HOME", home / "data");
    int count = 0;
    const QApplication application(count, nullptr);
    run([&] {
      script();
      if (!HasFailure()) std::raise(SIGKILL);
    });
  }

  Outcome run_victim() {
    const ScopedVariable victim(kVictim, "1");
    const ScopedVariable temporary("TMPDIR", folder.path());
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    return Process({program("test_library_window"), "--gtest_filter=*." + name}).wait();
  }

  void give_key_mix_and_loop(const std::string& song, const std::string& key, const QString& button) {
    open_by_search(song);
    type_into("Key in semitones", key);
    click(button);
    type_into("Loop start", "0.5");
    type_into("Loop end", "1.5");
    keys("n");
    wait_for_dialog("Name the Loop");
    enter("Solo of " + song);
    wait_for_main_window();
    wait_for("the loop's name", [&] { return window->session().arrangement().loops.size() == 1; });
  }

  /// What `builtin` and the renderer make of a song, without the window or the library.
  static AudioBuffer rendered(const fs::path& file, const Arrangement& arrangement) {
    const Song song = open_song(file);
    const Model model = ModelStore().load(kBuiltinModel);
    const std::unique_ptr<AudioSource> stems = model.open(*song.decoded.audio, song.profile);
    return Renderer(*stems, model.layout(), arrangement, RenderOutput::mix).read_all();
  }

  static double lufs_of(const AudioBuffer& audio) {
    BufferSource source(audio, 44100);
    return measure_loudness(source).lufs.value();
  }
};

TEST_F(KilledWindow, KeepsFiveSongsAndTheirSetListAndExportsThemAtOneLoudness) {
  const auto set_order = ElementsAre(StartsWith("Song 5"), StartsWith("Song 2"), StartsWith("Song 1"),
                                     StartsWith("Song 3"), StartsWith("Song 4"));
  if (environment(kVictim)) {
    return work_until_killed([&] {
      std::vector<fs::path> songs;
      for (const auto& file : fs::directory_iterator(fs::path(*environment("HOME")) / "music"))
        songs.push_back(file);
      click("Make a set list");
      point_in("Add songs…");
      drop(songs);
      wait_for_rows(kSongList, testing::SizeIs(5));
      click("Add to set");
      wait_for_rows(kEntryList, testing::SizeIs(5));
      give_key_mix_and_loop("Song 2", "-2", "Mute Vocals");
      give_key_mix_and_loop("Song 4", "3", "Mute Bass");
      keys("ctrl+l");
      click_at(point_in_row(kEntryList, 1));
      keys("alt+Up");
      wait_for_rows(kEntryList, testing::ElementsAre(StartsWith("Song 2"), testing::_, testing::_, testing::_,
                                                     testing::_));
      press_and_move(point_in_row(kEntryList, 4), point_in_row(kEntryList, 0, 0.2));
      release();
      wait_for_rows(kEntryList, set_order);
    });
  }
  for (int number = 1; number <= 5; ++number) write_song(number);
  const auto originals = hashes_under(folder / "music");
  const Outcome victim = run_victim();
  ASSERT_EQ(victim.exit_code, -SIGKILL) << victim.out << victim.err;

  const FrameRange loop{22050, 66150};
  std::map<std::string, Arrangement> arrangements{
      {"Song 2",
       {.strips = {{"vocals", {.mute = true}}}, .semitones = -2, .loops = {{loop, "Solo of Song 2"}}}},
      {"Song 4",
       {.strips = {{"bass", {.mute = true}}}, .semitones = 3, .loops = {{loop, "Solo of Song 4"}}}}};
  run([&] {
    keys("ctrl+l");
    wait_for_rows(kSongList, ElementsAre("Song 1", "Song 2", "Song 3", "Song 4", "Song 5"));
    wait_for_rows(kEntryList, set_order);
    for (const std::string name : {"Song 2", "Song 3", "Song 4"}) {
      open_by_search(name);
      EXPECT_EQ(project().arrangement, arrangements[name]) << name;
      EXPECT_EQ(project().loop, name == "Song 3" ? std::nullopt : std::optional(loop)) << name;
    }
    keys("ctrl+l");
    click("Export set…");
    wait_for_dialog("Export Set List");
    type_into("Export folder", folder / "out");
    wait_for_text("Exported the set");
  });

  const std::vector<std::string> names = names_under(folder / "out/My set");
  ASSERT_THAT(names, ElementsAre("01 Song 5.wav", "02 Song 2.wav", "03 Song 1.wav", "04 Song 3.wav",
                                 "05 Song 4.wav", "Playlist.m3u8"));
  for (const std::string& name : std::span(names).first(5)) {
    const std::string song = name.substr(3, 6);
    const AudioBuffer exported = read_audio(folder / "out/My set" / name);
    AudioBuffer expected = rendered(folder / "music" / (song + ".wav"), arrangements[song]);
    unbraid::scale(expected, gain_from_db(static_cast<float>(kSetLoudness - lufs_of(expected))));
    EXPECT_NEAR(lufs_of(exported), kSetLoudness, 0.1) << name;
    EXPECT_GT(agreement_db(expected, exported), 80) << name;
  }
  EXPECT_EQ(hashes_under(folder / "music"), originals);
}

TEST_F(LibraryWindow, PreparesASetKeepsItsStemsAndPlaysItThroughAtOneLoudness) {
  write_file_atomically(folder / "alsa.conf", "pcm.!default { type null }\n");
  const std::vector<fs::path> songs{write_song(1), write_song(2), write_song(5)};
  std::vector<std::string> opened;
  std::vector<double> levels;
  run([&] {
    keys("ctrl+l");
    point_in("Add songs…");
    in_window([&] { return window->take(songs, true), true; });
    wait_for_rows(kEntryList,
                  testing::AllOf(testing::SizeIs(3), testing::Each(testing::EndsWith(", Ready"))));
    services->cache().shrink_to(0);
    EXPECT_EQ(names_under(cache_folder() / "stems").size(), 3);

    fs::remove(songs[1]);
    in_window([&] {
      return QObject::connect(&window->session(), &Session::song_changed, &*window, [&] {
        opened.push_back(window->session().song()->file.stem().string());
        levels.push_back(*measure_loudness(*window->session().song()->decoded.audio).lufs);
        QTimer::singleShot(0, &*window, [&] { levels.back() += window->transport().trim_db(); });
      });
    });
    click("Play set");
    wait_for_text("My set  ·  3 of 3");
    wait_for_text("Passed over Song 2");
    wait_for("the end", [&] { return window->transport().player().position() == kShortSong; });
    point_in(kEntryList);
  });
  EXPECT_THAT(opened, ElementsAre("Song 1", "Song 5"));
  EXPECT_THAT(levels, testing::Each(testing::DoubleNear(kSetLoudness, 0.1)));
}

TEST_F(LibraryWindow, GivesASetItsOwnKeyAndTheSongTheRest) {
  const fs::path song = write_song(1);
  run([&] {
    keys("ctrl+l");
    point_in("Add songs…");
    in_window([&] { return window->take({song}, true), true; });
    type_into("Key in this set", "4");
    click("Play set");
    wait_for_song("Song 1");
    EXPECT_EQ(project().arrangement.semitones, 4);
    type_into("Speed in this set", "80");
    wait_for("the speed", [&] { return window->session().arrangement().speed == 0.8; });
    keys("ctrl+1");
    click("Mute Vocals");
    click("Bass lane");
    keys("ctrl+a Delete ctrl+l");
    wait_for_rows(kEntryList,
                  ElementsAre(testing::AllOf(HasSubstr("+4"), HasSubstr("80% speed  ·  Karaoke"))));
    click("End the set");
    wait_for("the end", [&] { return !window->session().song(); });
    open_by_search("Song 1");
    const Arrangement own = project().arrangement;
    EXPECT_EQ(own.edits.size(), 1);
    EXPECT_EQ(own, Arrangement{.edits = own.edits});
  });
}

TEST_F(LibraryWindow, TakesALateSingerIntoAKaraokeSetAndGoesOnAfterACrash) {
  const std::vector<fs::path> songs{write_song(1), write_song(2)};
  run([&] {
    keys("ctrl+l");
    point_in("Add songs…");
    in_window([&] { return window->take(songs, true), true; });
    wait_for_rows(kEntryList, testing::SizeIs(2));
    click("Mix in this set");
    keys("k Return");
    click_at(point_in_row(kEntryList, 1));
    type_into("Note", "Ann");
    click_at(point_in_row(kSongList, 0));
    click("Add to set");
    enter("Late Lisa");
    wait_for_rows(kEntryList, testing::Contains(
                                  testing::AllOf(StartsWith("Late Lisa  ·  Song 1"), HasSubstr("Karaoke"))));
    keys("Delete");
    wait_for_text("Take this out of the set?");
    wait_for_dialog("Unbraid");
    keys("Escape");
    wait_for_main_window();

    click("Play set");
    wait_for_text("1 of 3");
    keys("F11");
    wait_for("the screen",
             [] { return find("Lyrics screen") != nullptr && find("Lyrics screen")->isActiveWindow(); });
    keys("ctrl+Next");
    wait_for_text("2 of 3  ·  Ann");
    keys("Escape");
    wait_for_main_window();
    keys("XF86AudioNext");
    wait_for_text("3 of 3  ·  Late Lisa");
  });
  run([&] {
    click("Go on from there");
    wait_for_text("3 of 3  ·  Late Lisa");
  });
}

TEST_F(LibraryWindow, RemembersThePlaceOfASongThatIsThenMovedAndRetagged) {
  const fs::path song = write_song(1);
  run([&] {
    drop({song});
    click("Solo Bass");
    in_window([&] { return window->transport().seek(30000), true; });
    keys("ctrl+w");
    wait_for_text("Drop a song here");
    const fs::path moved = write_audio(folder / "elsewhere/Moved.wav", read_audio(song), 44100, kFloatWav,
                                       {.fields = {{"TITLE", {"<b>New & improved"}}}, .cover = tiny_cover()});
    fs::remove(song);
    drop({moved});
    wait_for_song("Moved");
    EXPECT_TRUE(project().arrangement.strip("bass").solo);
    EXPECT_EQ(in_window([&] { return window->transport().player().position(); }), 30000);
    keys("ctrl+l");
    wait_for_rows(kSongList, ElementsAre("<b>New & improved"));
    const Songs& songs = services->library().songs;
    EXPECT_THAT(songs.thumbnail(songs.get(songs.find({}).at(0))->cover), StartsWith("\xff\xd8"));
  });
}

TEST_F(LibraryWindow, FindsAProjectBesideASong) {
  const fs::path song = write_song(1);
  save_project(folder / "music/Ann's.unbraid",
               {song, open_song(song).profile.hash, "builtin", "", {.speed = 0.75}});
  run([&] {
    drop({song});
    wait_for_text("come from Ann's.unbraid");
    EXPECT_EQ(project().arrangement.speed, 0.75);
    click("Open the project");
    wait_for("the project", [this] { return window->windowTitle().startsWith("Ann's.unbraid"); });
  });
}

TEST_F(LibraryWindow, LeavesADamagedOrNewerLibraryAloneAndAsksToSaveInstead) {
  const fs::path song = write_song(1);
  const auto work_and_compare = [&](const QString& message, const std::function<void()>& last_step) {
    const std::string before = contents_of(library_file());
    run([&] {
      wait_for_text(message);
      drop({song});
      click("Mute Bass");
      keys("ctrl+w");
      click("Don't save");
      wait_for_main_window();
      EXPECT_EQ(contents_of(library_file()), before);
      last_step();
    });
    return before;
  };
  write_bytes(library_file(), contents_of(fixture("library/version-1.sqlite")));
  sqlite::Database(library_file()).run("PRAGMA user_version = 9");
  const std::string newer = work_and_compare("is in library format 9", [] {});
  EXPECT_EQ(contents_of(library_file()), newer);

  write_bytes(library_file(), contents_of(fixture("library/version-1.sqlite")).substr(0, 20000));
  const std::string damaged = work_and_compare("library.sqlite: is damaged", [&] {
    click("Start a new library");
    wait_for_text("has been kept as");
  });
  EXPECT_EQ(contents_of(data_folder() / "library-damaged-1.sqlite"), damaged);
  EXPECT_EQ(Library(library_file()).file.trouble(), std::nullopt);
}

TEST_F(LibraryWindow, SharesItsLibraryWithAWindowInAnotherProcess) {
  const std::vector<fs::path> songs{write_song(1), write_song(2)};
  run([&] {
    drop({songs[0]});
    click("Mute Bass");
    keys("ctrl+l");
    wait_for_rows(kSongList, ElementsAre("Song 1"));
    const ScopedVariable unseen("QT_QPA_PLATFORM", "offscreen");
    const Process other({program("unbraid-gui"), songs[1]});
    wait_for_rows(kSongList, ElementsAre("Song 1", "Song 2"));
    wait_for_rows(kSongList, ElementsAre("Ready", "Ready"), 5);

    Library third(library_file());
    const LibrarySong open = *third.songs.get(third.songs.find({"Song 1"}).at(0));
    ASSERT_TRUE(eventually([&] { return third.memories.recall(open).changed.has_value(); }));
    Project changed = third.memories.recall(open).project;
    changed.arrangement.semitones = 5;
    third.memories.keep(open.id, changed);
    wait_for("the other's key", [&] { return window->session().arrangement().semitones == 5; });
    EXPECT_TRUE(project().arrangement.strip("bass").mute);
  });
}

TEST_F(LibraryWindow, PlaysAndPausesOnEveryPage) {
  write_file_atomically(folder / "alsa.conf", "pcm.!default { type null }\n");
  const fs::path song = write_song(1);
  save_project(folder / "looped.unbraid",
               {.source = song, .model = "builtin", .loop = FrameRange{0, 44100}, .looping = true});
  run([&] {
    drop({folder / "looped.unbraid"});
    point_in("Vocals lane");
    for (const auto& [page, landmark] :
         {std::pair{"ctrl+2", "Batch preset"}, {"ctrl+3", "Add from file…"}, {"ctrl+l", "Search"}}) {
      keys(page);
      point_in(landmark);
      click("Play");
      point_in("Pause");
      keys("space");
      wait_for("the pause", [&] { return !window->transport().player().playing(); });
    }
  });
}

TEST_F(LibraryWindow, AsksBeforeQuittingWhileAVoiceStyleIsExported) {
  const fs::path song = write_song(1);
  run([&] {
    drop({song});
    point_in("Vocals lane");
    // In one go, so that the export cannot end first.
    QMetaObject::invokeMethod(qApp, [&] {
      emit window->findChild<SingerMenu*>()->style_requested({0, kShortSong});
      window->close();
    });
    wait_for_dialog("Export Voice Style");
    enter(folder / "style");
    wait_for_text("Quit before the export is finished?");
    wait_for_dialog("Unbraid");
    keys("Escape");
    wait_for_main_window();
  });
}

TEST_F(LibraryWindow, KeepsTheOfferToRestoreUntilItIsTakenUp) {
  const fs::path song = write_song(1);
  save_project(folder / "other.unbraid", {.source = write_song(2), .model = "builtin"});
  Autosave().keep({.source = song, .model = "builtin", .arrangement = {.speed = 0.75}}, {});
  run([&] {
    drop({folder / "other.unbraid"});
    click("Mute Bass");
    click("Restore");
    click("Cancel");
    click("Restore");
    click("Don't save");
    wait_for_song("Song 1");
    wait_for("the offer to go", [] { return find("Restore") == nullptr; });
  });
  run([&] {
    open_by_search("Song 1");
    EXPECT_EQ(project().arrangement.speed, 0.75);
    EXPECT_EQ(in_window([] { return find("Restore"); }), nullptr);
  });
}

}  // namespace
}  // namespace unbraid::test
