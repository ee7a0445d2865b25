#include <gmock/gmock.h>

#include <QAccessible>

#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"
#include "model/separation/separator.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"
#include "tests/support/sung_voices.h"
#include "ui/singer_lane.h"
#include "ui/text_format.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

constexpr Frame kSongFrames = 3 * 44100;

class Window : public Desktop {
 protected:
  Window() { write_audio(song, mix); }

  /// What the model makes of the song, worked out without the window.
  AudioBuffer stem(const std::string& name) const {
    BufferSource source(mix, 44100);
    Separator separator(load_builtin_model().network, source, scan_profile(source));
    return AudioBuffer(
        separator.read_all().view().channel_range(2 * *stem_index(separator.stems(), name), 2));
  }

  Arrangement arrangement() {
    return in_window([this] { return window->session().arrangement(); });
  }

  void wait_for_edits(std::size_t count) {
    wait_for("edits", [=, this] {
      return window->session().song() && window->session().arrangement().edits.size() == count;
    });
  }

  void answer_file_dialog(const QString& title, const fs::path& file) {
    wait_for_dialog(title);
    enter(file);
    wait_for_main_window();
  }

  void open_by_keys(const fs::path& file) {
    keys("ctrl+o");
    wait_for_dialog("Open");
    enter(file);
  }

  void export_to(const fs::path& out) {
    click("Export…");
    wait_for_dialog("Export");
    click("Export folder");
    keys("ctrl+a");
    enter(out);
    wait_for_text("Exported");
  }

  AudioBuffer mix = noise(2, kSongFrames);
  fs::path song = folder / "music/Motörhead & <b>Sons.wav";
};

TEST_F(Window, SplitsAStemInOneClickAndKeepsItsRepairs) {
  FrameRange silenced;
  install_network("anvuew-karaoke", {"vocals", "instrumental"});
  run([&] {
    drop({song});
    wait_for_model("builtin");
    press_and_move(point_in("Vocals lane", 0.3), point_in("Vocals lane", 0.6));
    release();
    keys("Delete");
    wait_for_edits(1);
    silenced = arrangement().edits[0].selection.range;
    click("Split Vocals");
    wait_for_model("builtin+vocals=lead-and-backing");
    EXPECT_EQ(names_under(cache_folder() / "stems").size(), 2);  // the first stage's entry serves both
    click("Mute Backing");
    click("Show or hide the parts of Vocals");
    wait_for("the fold", [] { return find("Lead lane") == nullptr && find("Vocals lane") != nullptr; });
    keys("ctrl+s");
    answer_file_dialog("Save Project", folder / "work");
    wait_for("the save", [this] { return !window->isWindowModified(); });
  });
  run([&] {
    click("work.unbraid");
    wait_for_model("builtin+vocals=lead-and-backing");
    click("Mute Backing");
    export_to(folder / "out");
  });
  const fs::path track = folder / "out/Motörhead & <b>Sons";
  ASSERT_THAT(names_under(track),
              ElementsAre("backing.wav", "bass.wav", "drums.wav", "lead.wav", "other.wav"));
  const AudioBuffer parts = sum_of_files({track / "lead.wav", track / "backing.wav"});
  EXPECT_LT(max_difference(parts.view().frame_range(0, silenced.start),
                           stem("vocals").view().frame_range(0, silenced.start)),
            1e-6);
  EXPECT_EQ(peak(parts.view().frame_range(silenced.start + 500, silenced.length() - 1000)), 0);
}

TEST_F(Window, AsksAboutALicenceAndSaysThatAModelFailedItsCheck) {
  install_network("anvuew-ft1", {"vocals", "instrumental"});
  run([&] {
    drop({song});
    wait_for_model("builtin");
    click("Split Drums");
    wait_for_text("Download builtin+drums=drum-kit?");
    wait_for_dialog("Unbraid");
    keys("Escape");
    wait_for_main_window();
    keys("ctrl+3");
    click("Check best-vocals");
    wait_for("the check", [this] { return !services->store.warning_for("best-vocals").empty(); });
    click("Use best-vocals");
    wait_for_text("failed");
  });
}

TEST_F(Window, ShowsAndMixesAModelWithOtherStemsByRole) {
  install_network("six", {"Drums", "Bass", "Other", "Vocals", "Guitar", "Piano"});
  Preferences chosen = Preferences::load();
  chosen.model = "six";
  chosen.save();
  run([&] {
    drop({song});
    wait_for_model("six");
    point_in("Piano lane");
    EXPECT_TRUE(in_window([this] { return window->findChild<SingerLane*>() != nullptr; }));
    click("Mixer preset");
    keys("Down");
    keys("Return");
    wait_for("karaoke", [this] { return window->session().arrangement().strip("Vocals").mute; });
    export_to(folder / "out");
  });
  EXPECT_THAT(names_under(folder / "out/Motörhead & <b>Sons"),
              ElementsAre("Bass.wav", "Drums.wav", "Guitar.wav", "Other.wav", "Piano.wav"));
}

TEST_F(Window, DropsSolosMovesUndoesSavesReopensAndExports) {
  FrameRange moved;
  run([&] {
    drop({song});
    wait_for_text("Stems ready");
    wait_for_text("There is no sound");
    click("Solo Vocals");
    press_and_move(point_in("Other lane", 0.3), point_in("Other lane", 0.6));
    release();
    click("Move to");
    choose_from_menu("Vocals");
    wait_for_edits(1);
    moved = arrangement().edits[0].selection.range;
    keys("ctrl+z");
    wait_for_edits(0);
    EXPECT_TRUE(arrangement().strip("vocals").solo);
    keys("ctrl+shift+z");
    wait_for_edits(1);
    keys("ctrl+s");
    answer_file_dialog("Save Project", folder / "work");
    wait_for("the save", [this] {
      return window->windowTitle().startsWith("work.unbraid") && !window->isWindowModified();
    });
  });
  EXPECT_NEAR(moved.start, 0.3 * kSongFrames, 300);
  EXPECT_NEAR(moved.end, 0.6 * kSongFrames, 300);

  run([&] {
    click("work.unbraid");  // among the recent files
    wait_for_edits(1);
    click("Export…");
    wait_for_dialog("Export");
    click("Export folder");
    keys("ctrl+a");
    enter(folder / "out");
    wait_for_text("Exported");
  });
  ASSERT_THAT(names_under(folder / "out"), ElementsAre("Motörhead & <b>Sons/vocals.wav"));
  const AudioBuffer exported = read_audio(folder / "out/Motörhead & <b>Sons/vocals.wav");
  AudioBuffer expected = stem("vocals");
  ASSERT_EQ(exported.frames(), kSongFrames);
  const auto difference = [&](FrameRange range) {
    return max_difference(expected.view().frame_range(range.start, range.length()),
                          exported.view().frame_range(range.start, range.length()));
  };
  const FrameRange inside{moved.start + 500, moved.end - 500};
  EXPECT_EQ(difference({0, moved.start}), 0);
  EXPECT_EQ(difference({moved.end, kSongFrames}), 0);
  EXPECT_GT(difference(inside), 1e-3);
  add(stem("other"), expected);
  EXPECT_EQ(difference(inside), 0);
}

TEST_F(Window, SplitsADroppedFolderWithOneBadFile) {
  write_audio(folder / "album/1.wav", noise(2, 20000, 2));
  write_bytes(folder / "album/2.mp3", "this is not audio");
  write_bytes(folder / "album/notes.txt", "nor is this");
  write_audio(folder / "album/live/3.wav", noise(1, 20000, 3));
  run([&] {
    drop({folder / "album"});
    wait_for_text("to go");
    click("Start the queue");
    wait_for_text("2 done  ·  1 failed");
  });
  run([&] {
    keys("ctrl+2");
    wait_for_text("2 done  ·  1 failed");
    EXPECT_THAT(queue_rows(),
                ElementsAre("1.wav: Done", testing::MatchesRegex("2.mp3: Failed: .+"), "3.wav: Done"));
  });
  std::vector<fs::path> stems;
  for (const std::string& name : names_under(folder / "Music/Unbraid")) {
    if (name.find("live/3/") != std::string::npos) stems.push_back(folder / "Music/Unbraid" / name);
  }
  ASSERT_EQ(stems.size(), 4);
  EXPECT_LT(max_difference(noise(1, 20000, 3), sum_of_files(stems)), 1e-5);
}

TEST_F(Window, DragsAMutedStemOutToAnotherProgram) {
  fs::path given;
  run([&] {
    drop({song});
    wait_for_text("Stems ready");
    click("Mute Bass");
    given = drag_out_from(point_in("Drag Bass out"));
  });
  EXPECT_EQ(given.parent_path(), folder / "Music/Unbraid/Dragged");
  EXPECT_EQ(max_difference(stem("bass"), read_audio(given)), 0);
}

TEST_F(Window, FindsRenamesMergesAndExportsSingers) {
  mix = AudioBuffer(2, 3 * kTurnFrames);
  for (const int channel : {0, 1}) copy(sung_turns("bsb"), mix.view().channel_range(channel, 1));
  write_audio(folder / "duet.wav", mix);
  const auto wait_for_singers = [this](const std::vector<Singer>& people) {
    wait_for("the singers", [&] { return window->session().arrangement().singers.people == people; });
  };
  const auto choose_for_second_turn = [this](const QString& command) {
    wait_for("the lane's focus", [] {
      find("Singer lane")->setFocus();
      return find("Singer lane")->hasFocus();
    });
    keys("Escape Right Right Menu");
    choose_from_menu(command);
  };
  run([&] {
    drop({folder / "duet.wav"});
    wait_for_text("Stems ready");
    wait_for_text("There is no sound");
    click("Find singers");
    wait_for_singers({{"Singer 1"}, {"Singer 2"}});
    choose_for_second_turn("&Rename…");
    wait_for_dialog("Rename Singer");
    enter("<b>Ann & Co");
    wait_for_main_window();
    keys("alt+s");
    choose_from_menu("Singer 1");
    choose_from_menu("&Mute");
    wait_for_singers({{"Singer 1", true}, {"<b>Ann & Co"}});
    choose_for_second_turn("Merge &Into");
    choose_from_menu("Singer 1");
    wait_for_singers({{"Singer 1", true}});
    keys("ctrl+z");
    wait_for_singers({{"Singer 1", true}, {"<b>Ann & Co"}});

    choose_for_second_turn("Export &Voice Style of Selection…");
    answer_file_dialog("Export Voice Style", folder / "ann");
    wait_for_text("Exported ann.npy");
    choose_for_second_turn("&Export Singer…");
    wait_for_dialog("Export");
    click("Export folder");
    keys("ctrl+a");
    enter(folder / "out");
    wait_for_text("Exported duet");
  });
  EXPECT_THAT(read_npy(folder / "ann.npy").shape, ElementsAre(1, 256));
  const std::vector<std::string> names = names_under(folder / "out");
  ASSERT_THAT(names, ElementsAre(testing::EndsWith("(_b_Ann & Co).wav")));
  const AudioBuffer exported = read_audio(folder / "out" / names[0]);
  const auto middle_of = [](const AudioBuffer& audio, int turn) {
    return audio.view().frame_range(turn * kTurnFrames + kTurnFrames / 4, kTurnFrames / 2);
  };
  EXPECT_EQ(peak(middle_of(exported, 0)), 0);
  EXPECT_EQ(max_difference(middle_of(stem("vocals"), 1), middle_of(exported, 1)), 0);
  EXPECT_EQ(peak(middle_of(exported, 2)), 0);
}

TEST_F(Window, WorksByKeyboardAndOffersTheChangesBackAfterACrash) {
  write_audio(folder / "song.wav", mix);
  save_project(folder / "song.unbraid", {.source = folder / "song.wav", .model = "builtin"});
  Arrangement before;
  run([&] {
    open_by_keys(folder / "song.unbraid");
    wait_for_text("Stems ready");
    wait_for_main_window();
    keys("Down m Down Right Right shift+Right shift+Right shift+Right 4 Delete");
    wait_for_edits(2);
    before = arrangement();
    ASSERT_TRUE(eventually([&] {
      const auto is_current = [&](const std::string& name) {
        return is_project_file(name) && load_project(data_folder() / "recovery" / name).arrangement == before;
      };
      return fs::exists(data_folder() / "recovery") &&
             std::ranges::any_of(names_under(data_folder() / "recovery"), is_current);
    }));
  });
  ASSERT_EQ(before.edits.size(), 2);
  EXPECT_TRUE(before.strip("drums").mute);
  EXPECT_EQ(before.edits[0].selection.stem, "bass");
  EXPECT_EQ(before.edits[0].target, "vocals");
  EXPECT_NEAR(before.edits[1].selection.range.end, kSongFrames / 10.0, 5);

  run([&] {
    wait_for_text("closed unexpectedly");
    click("Restore");
    wait_for_edits(2);
    EXPECT_EQ(arrangement(), before);
    keys("ctrl+w");
    wait_for_text("Save your changes");
    click("Don't save");
    wait_for_text("Drop a song here");
  });
  EXPECT_TRUE(fs::is_empty(data_folder() / "recovery"));
}

TEST_F(Window, AsksForAMovedSourceAndPointsOutAChangedModel) {
  write_audio(folder / "moved.wav", mix);
  BufferSource source(mix, 44100);
  save_project(
      folder / "old.unbraid",
      {folder / "gone/song.wav", scan_profile(source).hash, "builtin", "an older hash", {.speed = 0.75}});
  write_bytes(folder / "new.unbraid",
              R"({"format": "unbraid-project", "version": 7, "written_by": "Unbraid 9"})");
  run([&] {
    drop({folder / "new.unbraid"});
    wait_for_text("format 7, from Unbraid 9");
    drop({folder / "old.unbraid"});
    wait_for_text("Where is song.wav?");
    click("Locate…");
    answer_file_dialog("Locate the song", folder / "moved.wav");
    wait_for_text("has changed since this project was saved");
    EXPECT_EQ(arrangement().speed, 0.75);
    EXPECT_TRUE(in_window([this] { return window->isWindowModified(); }));
  });
}

TEST_F(Window, NamesEveryControlForScreenReaders) {
  const auto unnamed = [] {
    std::vector<std::string> found;
    for (QWidget* const widget : QApplication::allWidgets()) {
      if (!(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy() != nullptr || !widget->isVisible())
        continue;
      if (widget->accessibleName().isEmpty() &&
          QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
        found.emplace_back(widget->metaObject()->className());
    }
    return found;
  };
  run([&] {
    click("Try the demo clip");
    point_in("Vocals lane");
    const auto check = [&](const std::string& shortcut, const QString& landmark) {
      keys(shortcut);
      point_in(landmark);
      EXPECT_THAT(in_window(unnamed), testing::IsEmpty()) << shortcut;
    };
    check("ctrl+a", "Selection start");
    check("ctrl+e", "Export folder");
    click("Cancel");
    wait_for_main_window();
    check("ctrl+2", "Batch preset");
    check("ctrl+3", "Add from file…");
    check("ctrl+l", "Search");
    check("ctrl+comma", "Audio device");
  });
}

TEST(Preferences, OpenVersionOneAndSurviveNonsense) {
  const TemporaryFolder folder;
  const ScopedVariable config("XDG_CONFIG_HOME", folder.path());
  write_file_atomically(config_folder() / "desktop.ini", contents_of(fixture("desktop/version-1.ini")));
  Preferences loaded = Preferences::load();
  EXPECT_FALSE(loaded.dark);
  EXPECT_EQ(loaded.threads, 3);
  EXPECT_EQ(loaded.export_options.format, AudioFormat::flac);
  EXPECT_EQ(loaded.recent, QStringList({"/music/a, b.flac", "/music/c.unbraid"}));
  EXPECT_EQ(loaded.song_seconds["scnet-small"], 48.5);

  write_file_atomically(config_folder() / "desktop.ini",
                        "[General]\nthreads=-4\ncache_gigabytes=lots\nexport_options={\n");
  loaded = Preferences::load();
  EXPECT_EQ(loaded.threads, 0);
  EXPECT_EQ(loaded.cache_gigabytes, 10);
}

}  // namespace
}  // namespace unbraid::test
