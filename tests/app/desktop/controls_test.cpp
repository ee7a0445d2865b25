// The lanes, the list of repairs, the choice of a model, the queue's rows, and what is said before an export.

#include <gmock/gmock.h>

#include <QDoubleSpinBox>
#include <QMenu>
#include <QTreeView>

#include "app/engine/queue/saved_queue.h"
#include "dsp/os/user_folders.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"
#include "ui/editor_view.h"
#include "ui/models_view.h"
#include "ui/notice_area.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

class Controls : public Desktop {
 protected:
  Controls() { write_audio(song, noise(2, 88200)); }

  void open(const std::filesystem::path& file) {
    in_window([&] { return window->take({file}), true; });
    wait_for_text("Stems ready");
  }

  /// Types over what a field holds, and leaves it unfinished.
  void type_in(const QString& field, const std::string& key_names) {
    click(field);
    keys("ctrl+a " + key_names);
  }

  /// From a list that drops down, counted from its first entry.
  void choose_entry(const QString& list, int index) {
    click(list);
    wait_for("the list", [] { return QApplication::activePopupWidget() != nullptr; });
    std::string names = "Home";
    for (int step = 0; step < index; ++step) names += " Down";
    keys(names + " Return");
    wait_for("the choice", [&] { return find(list)->property("currentIndex") == index; });
  }

  int height_of(const QString& name) {
    return in_window([&] { return find(name)->height(); });
  }

  QPoint queue_row(int index, double down) {
    const QPoint corner = point_in("Queue", 0, 0);
    return corner + in_window([&] {
             const auto* const list = static_cast<QTreeView*>(find("Queue"));
             const QRect cell = list->visualRect(list->model()->index(index, 0));
             return list->viewport()->pos() + cell.topLeft() + QPoint(40, qRound(cell.height() * down));
           });
  }

  const std::vector<Edit>& edits() { return window->session().arrangement().edits; }

  const std::filesystem::path song = folder / "song.wav";
};

TEST_F(Controls, BypassAndRemoveTheRepairsOfAReopenedProject) {
  const Edit first{Edit::Kind::silence, {"bass", {10'000, 30'000}}};
  const Edit second{Edit::Kind::fade_in, {"bass", {50'000, 70'000}}};
  save_project(folder / "work.unbraid",
               {.source = song, .model = "builtin", .arrangement = {{first, second}}});
  run([&] {
    open(folder / "work.unbraid");
    click_at(point_in("Bass lane", 0.7, 1) - QPoint(0, 3));  // on its bar
    click("Bypass or restore the repair");
    wait_for("the bypass", [this] { return edits()[1].bypassed && !edits()[0].bypassed; });
    keys("Delete");
    wait_for("the removal", [&] { return edits() == std::vector{first}; });
    click_at(point_in("Repairs", 0, 0) + QPoint(18, 22));  // on its tick
    wait_for("the other bypass", [this] { return edits()[0].bypassed; });
    keys("ctrl+z ctrl+z ctrl+z");
    wait_for("the undo", [&] { return edits() == std::vector{first, second}; });
  });
}

TEST_F(Controls, UseANumberThatIsStillBeingTyped) {
  run([&] {
    open(song);
    keys("Down ctrl+a");
    type_in("Gain to apply", "minus 2 0");
    click("Gain");
    wait_for("the repair", [this] { return edits().size() == 1; });
    EXPECT_EQ(in_window([this] { return edits()[0].gain_db; }), -20);
  });
}

TEST_F(Controls, ResizeALaneAndZoomItsFrequencies) {
  const auto box_drawn = [this] {
    keys("Escape");
    wait_for("no selection", [] { return find("Selection start") == nullptr; });
    press_and_move(point_in("Bass lane", 0.1, 0.1), point_in("Bass lane", 0.2, 0.9));
    release();
    const auto band = [this] {
      return window->findChild<EditorView*>()->timeline().selection().value_or(Selection{}).band;
    };
    wait_for("the box",
             [&] { return band() && band()->low_hz < 1500 && QApplication::mouseButtons() == Qt::NoButton; });
    return *in_window(band);
  };
  run([&] {
    open(song);
    const QPoint edge = point_in("Bass lane", 0, 1) + QPoint(-100, -2);
    const int before = height_of("Bass lane");
    const int above = height_of("Drums lane");
    press_and_move(edge, edge + QPoint(0, 92));
    release();
    wait_for("the height", [&] { return std::abs(find("Bass lane")->height() - before - 90) <= 2; });
    EXPECT_EQ(height_of("Drums lane"), above);

    click("Bass spectrogram");
    wait_for("the spectrogram", [] { return static_cast<LaneView*>(find("Bass lane"))->is_spectral(); });
    const Band whole = box_drawn();
    keys("shift+Up shift+Up shift+Up");
    const Band closer = box_drawn();
    EXPECT_GT(closer.low_hz, 4 * whole.low_hz);
    EXPECT_LT(closer.high_hz, whole.high_hz / 3);
  });
}

TEST_F(Controls, StayPutWhenANoticeComes) {
  run([&] {
    open(song);
    const QPoint before = point_in("Mute Drums");
    in_window(
        [this] { return window->findChild<NoticeArea*>()->post("a", {.text = "Something happened"}), true; });
    wait_for_text("Something happened");
    EXPECT_EQ(point_in("Mute Drums"), before);
  });
}

TEST_F(Controls, OfferModelsByResultAndCompareTwoOnALoop) {
  install_network("scnet-small", {"drums", "bass", "other", "vocals"});
  run([&] {
    open(song);
    wait_for_model("scnet-small");
    click("Model");
    wait_for("the menu", [] { return QApplication::activePopupWidget() != nullptr; });
    const std::string entries = in_window([] {
      QStringList texts;
      for (const QAction* const action : QApplication::activePopupWidget()->actions())
        texts << action->text();
      return texts.join('|').toStdString();
    });
    EXPECT_THAT(entries,
                testing::ContainsRegex("Quick\tabout [0-9]+ s.Better.*Best\tabout .* download .*Drum kit\t"));
    choose_from_menu("Quick");
    wait_for_model("builtin");
    click("Model");
    choose_from_menu("&Compare on a Loop With");
    choose_from_menu("Better");
    click("Hear model B");
    wait_for("B", [this] { return window->session().track()->model().name == "scnet-small"; });
    EXPECT_TRUE(in_window([this] { return window->session().looping(); }));
    keys("c");
    wait_for_model("builtin");
    keys("c");
    click("Keep this one");
    wait_for("the end", [] { return find("Hear model A") == nullptr; });
    wait_for_model("scnet-small");
  });
}

TEST_F(Controls, WarnOfASilentFileAndShowTheNameThatWillBeWritten) {
  run([&] {
    open(song);
    write_bytes(services->preferences.export_folder / "song/vocals.wav", "taken");
    click("Solo Vocals");
    keys("ctrl+e");
    wait_for_dialog("Export");
    choose_entry("Files", 1);
    wait_for_text("The mixer silences all of no_vocals.wav.");
    wait_for_text("song (2)/vocals.wav");
    keys("Escape");
    wait_for_main_window();
    keys("F1");
    wait_for_dialog("Keys");
    wait_for_text("Next Section");
    keys("Escape");
    wait_for_main_window();
  });
}

TEST_F(Controls, DragRowsOfTheQueueAndGiveOneItsOwnMix) {
  install_network("other", {"drums", "bass", "other", "vocals"});
  for (const char* const name : {"a.wav", "b.wav", "c.wav"})
    write_audio(folder / "album" / name, noise(2, 20'000));
  const auto saved = [] { return load_queue(data_folder() / "queue.json").settings->options; };
  run([&] {
    keys("ctrl+2");
    point_in("Batch preset");
    drop({folder / "album/a.wav", folder / "album/b.wav"});
    wait_for_text("2 to go");
    drop({folder / "album/c.wav"});  // onto the rows
    wait_for_text("3 to go");
    press_and_move(queue_row(2, 0.5), queue_row(0, 0.2));
    press_and_move(queue_row(0, 0.2), queue_row(0, 0.1));
    release();
    ASSERT_TRUE(eventually([this] { return queue_rows().front() == "c.wav: Waiting"; }));
    click("Key and mix…");
    wait_for_dialog("Key and Mix");
    choose_entry("Their mix", 1);
    click("OK");
    wait_for_main_window();

    in_window(
        [] { return static_cast<QDoubleSpinBox*>(find("Batch key, in semitones"))->setValue(-2), true; });
    wait_for_text("Key −2");
    choose_entry("Batch preset", 4);
    ASSERT_TRUE(eventually([&] { return saved().output.mix_title == "Speech"; }));
    EXPECT_EQ(saved().arrangement.semitones, 0);
    in_window([this] { return window->findChild<ModelsView*>()->chosen("other"), true; });
    click("Start the queue");
    wait_for_text("3 done");
  });
  EXPECT_THAT(names_under(folder / "Music/Unbraid"),
              ElementsAre("builtin/a (Speech).wav", "builtin/b (Speech).wav", "builtin/c (Karaoke).wav"));
}

}  // namespace
}  // namespace unbraid::test
