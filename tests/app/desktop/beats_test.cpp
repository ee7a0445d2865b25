#include <gmock/gmock.h>

#include <QComboBox>
#include <QDoubleSpinBox>

#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

/// A project of 8 s, corrected to 120 BPM in A minor, whose bars start at 0.25 s, 2.25 s and so on.
class Beats : public Desktop {
 protected:
  static constexpr int kRate = 44100;

  Beats() {
    const std::filesystem::path song = write_audio(folder / "Rock.wav", noise(2, 8 * kRate, 1, 0.02F));
    save_project(
        project,
        {.source = song, .model = "builtin", .arrangement = {.grid = grid, .key = Key{9, Mode::minor}}});
  }

  void open() {
    in_window([this] { return window->take({project}), true; });
    point_in("Tempo as heard");
  }

  void wait_for_tempo(double bpm) {
    wait_for("the tempo",
             [bpm] { return static_cast<QDoubleSpinBox*>(find("Tempo as heard"))->value() == bpm; });
  }

  const Arrangement& arranged() { return window->session().arrangement(); }

  const BeatGrid grid = BeatGrid::regular(120, 0.25, 4, 8);
  const std::filesystem::path project = folder / "Rock.unbraid";
};

TEST_F(Beats, ABassPlayerLoopsABarAndExportsItWithAClick) {
  run([&] {
    open();
    press_and_move(point_in("Time ruler", 2.28 / 8), point_in("Time ruler", 4.21 / 8));
    release();
    wait_for("a loop on the bar lines",
             [&] { return window->session().loop() == FrameRange{kRate * 9 / 4, kRate * 17 / 4}; });

    click("Tempo as heard");
    keys("ctrl+a");
    enter("96");
    wait_for("the speed", [&] { return arranged().speed == 0.8; });
    click("Key as heard");
    keys("Down Down Return");
    wait_for("G minor",
             [&] { return static_cast<QComboBox*>(find("Key as heard"))->currentText() == "G minor (−2)"; });
    click("Click");
    keys("shift+q");
    wait_for("a click and a count-in", [&] { return arranged().click == Click{true, 0, 1}; });

    services->preferences.export_options = {.mix_title = "Mix"};
    click("Export…");
    wait_for_dialog("Export");
    click("Tempo and key");
    click("MIDI tempo map");
    keys("Return");
    wait_for_text("Exported");
  });
  const std::filesystem::path mix = folder / "Music/Unbraid/Rock (Mix, -2 st, 80%).wav";
  EXPECT_EQ(read_tags(mix).text("BPM"), "96");
  EXPECT_EQ(read_tags(mix).text("INITIALKEY"), "Gm");
  EXPECT_TRUE(std::filesystem::exists(std::filesystem::path(mix).replace_extension(".mid")));
  const AudioBuffer audio = read_audio(mix);
  EXPECT_NEAR(audio.frames(), (1.75 + 8) / 0.8 * kRate, 1);
  EXPECT_GT(peak(audio.view().frame_range(0, 50)), 0.4);
}

TEST_F(Beats, KeysStayCommandsWhileANumberHasTheFocus) {
  run([&] {
    open();
    click("Speed in percent");
    keys("ctrl+a 8 0 Up space q");
    wait_for("a click", [&] { return arranged().click.on; });
    keys("ctrl+a BackSpace Return l");
    wait_for("a loop", [&] { return window->session().looping(); });
    EXPECT_DOUBLE_EQ(in_window([&] { return arranged().speed; }), 0.81);
  });
}

TEST_F(Beats, ALoopDrawnBehindThePlayheadIsEnteredAtOnce) {
  run([&] {
    open();
    in_window([&] {
      window->transport().seek(7 * kRate);
      window->transport().player().set_device_rate(kRate);
      window->transport().player().play();
      return true;
    });
    press_and_move(point_in("Time ruler", 2.28 / 8), point_in("Time ruler", 4.21 / 8));
    release();
    wait_for("the jump", [&] { return window->transport().position() == kRate * 9 / 4; });
  });
}

TEST_F(Beats, CorrectionsAreShownAndUndone) {
  run([&] {
    open();
    click("Correct");
    keys("d");
    wait_for_tempo(240);
    keys("ctrl+z");
    wait_for_tempo(120);
    click_at(point_in("Vocals lane", 0.78 / 8));
    wait_for_text("Bar 1.2");
    keys("Right d");
    wait_for("a new bar line", [&] { return arranged().grid->downbeat_times().front() == 1.25; });
    wait_for_text("Bar 1.1");
    keys("shift+p");
    wait_for_text("The trainer needs a loop");
    keys("l shift+p");
    wait_for_tempo(84);
  });
}

}  // namespace
}  // namespace unbraid::test
