// Sections, named loops, lyrics, and the ways to work the transport from afar.

#include "app/desktop/window/practice.h"

#include <gmock/gmock.h>

#include <QEventLoop>
#include <iostream>

#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/child_process.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kPracticeRate = 44100;

class Rehearsal : public Desktop {
 protected:
  void open(ConstAudioView audio) {
    write_audio(song, audio);
    in_window([this] { return window->take({song}), true; });
    wait_for_text("Stems ready");
  }

  void seek(Frame position) {
    in_window([&] { return window->transport().seek(position), true; });
  }

  void wait_for_position(Frame position) {
    wait_for(concat("frame ", position), [=, this] { return player().position() == position; });
  }

  Player& player() { return window->transport().player(); }
  const Arrangement& arrangement() { return window->session().arrangement(); }

  const std::filesystem::path song = folder / "song.wav";
};

TEST_F(Rehearsal, MarksSectionsNamesLoopsAndJumpsBetweenThem) {
  run([&] {
    open(noise(2, 100'000));
    for (const Frame start : {60'000, 20'000}) {
      seek(start);
      keys("k");
      wait_for("the marker",
               [&] { return !arrangement().sections.empty() && arrangement().sections[0].start == start; });
    }
    keys("F2");
    wait_for_dialog("Rename Section");
    enter("<b>Verse & co");
    wait_for_main_window();
    keys("period");
    wait_for_position(60'000);
    keys("comma");
    wait_for_position(20'000);

    keys("shift+k n");
    wait_for_dialog("Name the Loop");
    enter("Slow part");
    wait_for_main_window();
    keys("period");  // and the loop comes along
    wait_for("the loop", [this] { return window->session().loop() == FrameRange{60'000, 100'000}; });
    keys("bracketleft");
    wait_for_position(20'000);
    EXPECT_TRUE(in_window([this] { return window->session().looping(); }));

    press_and_move(point_in("Sections", 0.6), point_in("Sections", 0.8));
    release();
    wait_for("the drag", [this] { return std::abs(arrangement().sections[1].start - 80'000) < 300; });
    keys("ctrl+z");
    wait_for("the undo", [this] { return arrangement().sections[1].start == 60'000; });
    const Arrangement made = in_window([this] { return arrangement(); });
    EXPECT_THAT(made.sections, ElementsAre(Section{20'000, "<b>Verse & co"}, Section{60'000, "Section 1"}));
    EXPECT_THAT(made.loops, ElementsAre(NamedLoop{{20'000, 60'000}, "Slow part"}));
  });
}

TEST_F(Rehearsal, ALongFileIsReadyAtItsOwnPlaceBeforeItHasBeenDecoded) {
  constexpr int kLowRate = 8000;
  constexpr Frame kPlace = 100 * kLowRate;
  const std::filesystem::path lecture =
      write_audio(folder / "lecture.wav", AudioBuffer(1, 601 * kLowRate), kLowRate);
  const auto open_lecture = [&] {
    in_window([&] { return window->take({lecture}), true; });
    wait_for("the lecture",
             [&] { return window->session().song() && window->session().song()->file == lecture; });
  };
  std::vector<std::array<Frame, 2>> places;  // the player's and the session's
  run([&] {
    open_lecture();
    seek(kPlace);
    open(noise(2, 100'000));
    wait_for("the song", [&] { return window->session().song()->file == song; });
    seek(500);
    in_window([&] {
      const Transport& transport = window->transport();
      QObject::connect(&transport, &Transport::early_listening_changed, &transport, [&] {
        if (window->transport().is_listening_early())
          places.push_back({player().position(), window->transport().position()});
      });
      return true;
    });
    open_lecture();
    wait_for_position(kPlace);
    in_window([&] { return window->take({song}), true; });
    wait_for_position(500);
  });
  ASSERT_FALSE(places.empty());
  EXPECT_THAT(places.front(), ElementsAre(kPlace, 500));
}

// The test is the sound card, so its clock is the audio that it has taken, however busy the machine. After
// each block the window gets as long as that block lasts, and no less than one turn of its timers.
TEST_F(Rehearsal, ShowsEachLineWithin50MsOfItsSoundAtSpeed80) {
  constexpr Frame kBlock = 441;
  constexpr double kSpeed = 0.8;
  const std::vector<double> times{0.3, 0.85, 1.27, 2.04};
  AudioBuffer bursts(2, 5 * kPracticeRate / 2);
  for (const double time : times)
    copy(noise(2, 4000), bursts.view().frame_range(std::llround(time * kPracticeRate), 4000));
  write_bytes(folder / "song.lrc", "[00:00.30]one\n[00:00.85]two\n[00:01.27]three\n[00:02.04]four\n");
  std::vector<std::string> lines;
  std::vector<double> shown_at;
  std::vector<double> heard_at;
  run([&] {
    open(bursts);
    keys("F11");
    wait_for("the screen",
             [] { return find("Lyrics screen") != nullptr && find("Lyrics screen")->isFullScreen(); });
    in_window([&] {
      window->session().change("Speed", [](Arrangement& next) { next.speed = kSpeed; });
      player().set_device_rate(kPracticeRate);
      player().play();
      return true;
    });
    const float loud = peak(bursts) / 4;
    AudioBuffer block(2, kBlock);
    for (Frame played = 0; played < 14 * kPracticeRate / 5;) {
      const Frame count = player().fill(block[0], block[1]);
      const double now = static_cast<double>(played) / kPracticeRate;
      played += count;
      if (peak(block) > loud && (heard_at.empty() || now > heard_at.back() + 0.3)) heard_at.push_back(now);
      const std::string line = in_window([] {
        QEventLoop turn;
        QTimer::singleShot(11, Qt::PreciseTimer, &turn, &QEventLoop::quit);
        turn.exec();
        return find("Lyrics screen")->accessibleDescription().toStdString();
      });
      if (line.empty() || (!lines.empty() && lines.back() == line)) continue;
      lines.push_back(line);
      shown_at.push_back(static_cast<double>(played + kBlock) / kPracticeRate);
    }
    keys("Escape");
    wait_for("it to close", [] { return find("Lyrics screen") == nullptr; });
  });
  ASSERT_THAT(lines, ElementsAre("one", "two", "three", "four"));
  ASSERT_EQ(heard_at.size(), times.size());
  for (std::size_t line = 0; line < times.size(); ++line) {
    EXPECT_NEAR(shown_at[line], times[line] / kSpeed, 0.05) << lines[line];
    EXPECT_NEAR(shown_at[line], heard_at[line], 0.05) << lines[line];
    std::cout << lines[line] << ": " << fixed(1000 * (shown_at[line] - times[line] / kSpeed), 0)
              << " ms late\n";
  }
}

TEST_F(Rehearsal, TapsPastedWordsIntoTimeAndTakesADroppedFile) {
  const auto tap_at = [this](double seconds, const std::string& key, const QString& written) {
    seek(std::llround(seconds * kPracticeRate));
    keys(key);
    wait_for(written.toStdString(),
             [&] { return find("Words of the lyrics")->property("plainText").toString().contains(written); });
  };
  run([&] {
    open(noise(2, 2 * kPracticeRate));
    keys("t");
    wait_for_dialog("Lyrics");
    for (const char* const line : {"[Verse]", "one", "", "two"}) enter(line);
    wait_for_text("Lines with no time yet: 2");
    click("Tap into time");
    wait_for_text("Press Space as the lit line starts");
    tap_at(0.1, "space", "[00:00.10]one");
    keys("BackSpace");
    wait_for_position(0);
    tap_at(0.25, "space", "[00:00.25]one");
    tap_at(0.5, "Return", "[00:00.50]\n");
    tap_at(1, "space", "[00:01.00]two");
    tap_at(1.5, "space", "[00:01.50]");
    click("Use these lyrics");
    wait_for("the lyrics", [this] { return !arrangement().lyrics.empty(); });
    EXPECT_THAT(in_window([this] { return arrangement().lyrics; }),
                ElementsAre(LyricLine{0.25, 0.5, "one"}, LyricLine{1, 1.5, "two"}));

    drop({write_bytes(folder / "other.srt", "1\n00:00:01,250 --> 00:00:01,750\nthree\n")});
    wait_for("the file",
             [this] { return arrangement().lyrics == std::vector<LyricLine>{{1.25, 1.75, "three"}}; });
    click_at(point_in("Lyrics", 0.75));
    wait_for_position(5 * kPracticeRate / 4);
  });
}

TEST_F(Rehearsal, FollowsMediaKeysAndALearntPedalAfterARestart) {
  const auto press_pedal = [this] {
    in_window([this] {
      for (const std::uint8_t value : {127, 0}) window->practice().remote.receive("Board", {0xb0, 80, value});
      return true;
    });
  };
  run([&] {
    keys("alt+p");
    wait_for("the menu", [] { return QApplication::activePopupWidget() != nullptr; });
    keys("h");
    click("Learn: 5% slower");
    wait_for_text("Press it now");
    press_pedal();
    wait_for_text("Control 80, channel 1");
    click("Close");
    wait_for_main_window();
  });
  run([&] {
    open(noise(1, 6 * kPracticeRate));
    press_pedal();
    press_pedal();
    EXPECT_EQ(in_window([this] { return arrangement().speed; }), 0.9);
    keys("XF86AudioForward");
    wait_for_position(5 * kPracticeRate);
    keys("XF86AudioPrev");
    wait_for_position(0);
    in_window([this] { return player().set_device_rate(kPracticeRate), player().play(), true; });
    keys("XF86AudioPlay");
    wait_for("the pause", [this] { return !player().playing(); });
  });
}

TEST_F(Rehearsal, AnswersTheDesktopsMediaControls) {
  if (!find_program("dbus-daemon") || !find_program("dbus-send"))
    GTEST_SKIP() << "needs dbus-daemon and dbus-send";
  const std::string address = concat("unix:path=", (folder / "bus").string());
  const Process bus({"dbus-daemon", "--session", "--nofork", "--print-address", "--address=" + address});
  ASSERT_TRUE(eventually([&] { return !bus.out().empty(); }));
  const ScopedVariable variable("DBUS_SESSION_BUS_ADDRESS", address);
  const auto call = [&](const std::string& method) {
    return output_of(words_of(
        concat("dbus-send --bus=", address, " --print-reply --dest=org.mpris.MediaPlayer2.unbraid.instance",
               QCoreApplication::applicationPid(), " /org/mpris/MediaPlayer2 ", method)));
  };
  const std::string ask = "org.freedesktop.DBus.Properties.GetAll string:org.mpris.MediaPlayer2.Player";
  run([&] {
    EXPECT_THAT(call(ask), HasSubstr("Stopped"));
    open(noise(1, 2 * kPracticeRate));
    call("org.mpris.MediaPlayer2.Player.Seek int64:1500000");
    wait_for_position(3 * kPracticeRate / 2);
    in_window([this] { return player().set_device_rate(kPracticeRate), player().play(), true; });
    EXPECT_THAT(call(ask),
                testing::AllOf(HasSubstr("Playing"), HasSubstr("\"song\""), HasSubstr("int64 2000000")));
    call("org.mpris.MediaPlayer2.Player.PlayPause");
    EXPECT_THAT(call(ask), HasSubstr("Paused"));
  });
}

TEST(Pedals, CountEachPressOnceWhateverKindOfSwitchItIs) {
  const auto presses = [](const std::vector<std::vector<std::uint8_t>>& messages) {
    PressDetector detector;
    return std::ranges::count_if(
        messages, [&](const auto& message) { return detector.take("a", message).has_value(); });
  };
  EXPECT_EQ(presses({{0xb0, 64, 127}, {0xb0, 64, 0}, {0xb0, 64, 127}, {0xb0, 64, 0}}), 2);
  EXPECT_EQ(presses({{0xb0, 64, 127}, {0xb0, 64, 127}}), 2);
  EXPECT_EQ(
      presses(
          {{0xb0, 64, 30}, {0xb0, 64, 70}, {0xb0, 64, 127}, {0xb0, 64, 127}, {0xb0, 64, 90}, {0xb0, 64, 0}}),
      1);
  EXPECT_EQ(presses({{0x93, 60, 90}, {0x93, 60, 0}, {0x83, 60, 64}, {0xc1, 5}}), 2);
  EXPECT_EQ(presses({{}, {0xf8}, {0xe0, 0, 127}, {0xb0, 64}}), 0);
}

TEST(Pedals, OpenVersionOneAndRefuseANewerOne) {
  const PedalMap pedals = load_pedals(fixture("pedals/version-1.json"));
  EXPECT_EQ(pedals.at("next-section"), (Pedal{"Floor Board", Pedal::Kind::program, 2, 5}));
  const TemporaryFolder folder;
  save_pedals(folder / "saved.json", pedals);
  EXPECT_EQ(load_pedals(folder / "saved.json"), pedals);
  write_file_atomically(folder / "saved.json", R"({"format": "unbraid-pedals", "version": 2})");
  EXPECT_THROW(load_pedals(folder / "saved.json"), Error);
}

}  // namespace
}  // namespace unbraid::test
