// The window against the clock, in an X server and a sound server of its own. Each case prints its figures,
// and fails if one is past the bound that docs/desktop.md states.

#include <QElapsedTimer>
#include <cstring>
#include <fstream>
#include <iostream>

#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/child_process.h"
#include "model/import/obtain.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/attacks.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"
#include "ui/editor_view.h"
#include "ui/lane_header.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

const fs::path kSong = shared_path("audio/Joshua Morin - On the Run.ogg");

double milliseconds(const QElapsedTimer& timer) {
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void report(const std::string& what, double value, const std::string& unit, double bound) {
  std::cout << "  " << what << ": " << fixed(value, 1) << ' ' << unit << '\n';
  EXPECT_LT(value, bound) << what;
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  status >> kilobytes;
  return kilobytes * 1024 / 1e6;
}

/// With a null sink for a sound card, and a full-size SCNet with random weights as the chosen model.
class WithSound : public Desktop {
 protected:
  void SetUp() override {
    const fs::path weights = case_path("scnet_small/scnet_small.safetensors");
    SKIP_WITHOUT(kSong);
    SKIP_WITHOUT(weights);
    if (!find_program("pulseaudio")) GTEST_SKIP() << "needs pulseaudio";
    Desktop::SetUp();
    if (IsSkipped()) return;
    const std::string socket = folder / "pulse.socket";
    server_name_.emplace("PULSE_SERVER", "unix:" + socket);
    write_file_atomically(folder / "alsa.conf", "pcm.!default { type pulse }\n");
    sound_server_.emplace(
        std::vector<std::string>{"pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm", "-L",
                                 "module-null-sink sink_name=null format=float32le rate=44100 norewinds=1",
                                 "-L", "module-native-protocol-unix auth-anonymous=1 socket=" + socket});
    ASSERT_TRUE(eventually([&] { return fs::exists(socket); }));
    recorder_.emplace(
        words_of("parec -d null.monitor --format=float32le --rate=44100 --channels=2 --latency-msec=20"));
    ASSERT_TRUE(eventually([&] { return !recorder_->out().empty(); }));
    add_model(ModelStore(), weights, {}, kDefaultModel);
  }

  /// All that has reached the sink, from its first sound.
  AudioBuffer recording() const {
    const std::string bytes = recorder_->out();
    std::vector<float> samples(bytes.size() / 8 * 2);
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
    const Frame silent =
        (std::ranges::find_if(samples, [](float sample) { return sample != 0; }) - samples.begin()) / 2;
    AudioBuffer audio(2, std::ssize(samples) / 2 - silent);
    deinterleave(std::span(samples).subspan(2 * silent), audio);
    return audio;
  }

  Player& player() { return window->transport().player(); }

 private:
  std::optional<ScopedVariable> server_name_;
  std::optional<Process> sound_server_;
  std::optional<Process> recorder_;
};

TEST_F(WithSound, StemsAreHeardSoonAfterOpeningAndAfterASeek) {
  run([&] {
    QElapsedTimer timer;
    timer.start();
    in_window([&] { return window->take({kSong}), true; });
    wait_for("the mix", [&] { return player().position() > 0; });
    report("from opening to the mix", milliseconds(timer), "ms", 2000);
    wait_for("stems", [&] { return player().quality() != Quality::missing; });
    report("from opening to preview stems", milliseconds(timer), "ms", 2000);
    wait_for("the model", [&] { return window->session().track()->model().name == kDefaultModel; });
    for (const Frame seconds : {240, 180, 120}) {
      timer.start();
      const Quality there = in_window([&] {
        window->transport().seek(seconds * 44100);
        return window->session().track()->quality({seconds * 44100, seconds * 44100 + 1});
      });
      ASSERT_EQ(there, Quality::missing);
      wait_for("stems", [&] { return player().quality() != Quality::missing; });
      report(concat("from a seek to ", seconds, " s to preview stems"), milliseconds(timer), "ms", 2000);
    }
  });
}

TEST_F(WithSound, ATwoHourMp3IsHeardWhileItIsDecoded) {
  const fs::path minute = folder / "minute.mp3";
  const fs::path set = folder / "set.mp3";
  output_of({"ffmpeg", "-v", "error", "-ss", "30", "-i", kSong, "-t", "60", minute});
  output_of({"ffmpeg", "-v", "error", "-stream_loop", "119", "-i", minute, "-c", "copy", set});
  run([&] {
    QElapsedTimer timer;
    timer.start();
    in_window([&] { return window->take({set}), true; });
    ASSERT_TRUE(eventually([&] { return recording().frames() > 0; }));
    const double heard_at = milliseconds(timer);
    report("from opening to sound at the sink", heard_at, "ms", 1000);
    point_in("Vocals lane");
    std::cout << "  from opening to the editor: " << fixed(milliseconds(timer), 0) << " ms\n";
    wait_for("stems", [&] { return player().quality() != Quality::missing; });
    const double played = static_cast<double>(in_window([&] { return player().position(); })) / 44.1;
    report("lost or repeated since then", std::abs(milliseconds(timer) - heard_at - played), "ms", 250);
    report("dropouts", player().dropouts(), "", 1);
  });
}

TEST_F(WithSound, PlaybackEqualsTheExportWhileSeparationRuns) {
  constexpr Frame kFrames = 12 * 44100;
  const std::vector<Edit> edits{
      {Edit::Kind::move, {"other", {100000, 300000}, Band{300, 4000}}, 0, "vocals"}};
  // Random weights give peaks past full scale, which playback would limit and a float export would not.
  const Arrangement arrangement{
      .edits = edits,
      .strips = {{"vocals", {.gain_db = -9, .pan = 0.3F}}, {"bass", {.mute = true}}},
      .master_db = -12};
  save_project(folder / "song.unbraid", {kSong, "", std::string(kDefaultModel), "", arrangement});
  run([&] {
    services->preferences.export_options = {
        .depth = SampleDepth::float32, .mix_title = "Mix", .name_template = "mix.wav"};
    in_window([&] { return window->take({folder / "song.unbraid"}), true; });
    wait_for("final stems", [&] {
      return window->session().track() &&
             window->session().track()->quality({0, kFrames + 44100}) == Quality::final;
    });
    keys("space");
    wait_for("playback", [&] { return player().position() > kFrames + 22050; });
    EXPECT_LT(in_window([&] { return window->session().track()->progress(); }), 1)
        << "separation must still be running";
    report("dropouts", player().dropouts(), "", 1);
    keys("space o ctrl+shift+e");
    wait_for_dialog("Export");
    keys("Return");
    wait_for_text("Exported");
  });
  const AudioBuffer exported = read_audio(folder / "Music/Unbraid/mix.wav");
  const AudioBuffer recorded = recording();
  // Each from its first sound, since the song may start in silence.
  Frame silent = 0;
  while (exported[0][silent] == 0 && exported[1][silent] == 0) ++silent;
  ASSERT_GE(recorded.frames(), kFrames);
  const double difference = max_difference(exported.view().frame_range(silent, kFrames - silent),
                                           recorded.view().frame_range(0, kFrames - silent));
  std::cout << "  largest difference over " << kFrames - silent << " frames: " << difference << '\n';
  EXPECT_EQ(difference, 0);
}

TEST_F(WithSound, SlowPlaybackKeepsUpWhileSeparationRuns) {
  constexpr Frame kFrames = 7 * 44100;  // 10 s at this speed
  run([&] {
    in_window([&] { return window->take({kSong}), true; });
    wait_for("stems", [&] { return player().quality() != Quality::missing; });
    wait_for("the model", [&] { return window->session().track()->model().name == kDefaultModel; });
    for (const double semitones : {0, -2}) {
      const auto [start, before] = in_window([&] {
        window->session().change("Speed", [&](Arrangement& next) {
          next.speed = 0.7;
          next.semitones = semitones;
          next.click.on = true;
        });
        return std::pair(player().position(), player().dropouts());
      });
      wait_for("playback", [&, end = start + kFrames] { return player().position() > end; });
      report(concat("dropouts at 70% and ", semitones, " semitones"), player().dropouts() - before, "", 1);
    }
    EXPECT_LT(in_window([&] { return window->session().track()->progress(); }), 1)
        << "separation must still be running";
  });
}

TEST_F(WithSound, RecordedClicksFallOnTheStretchedDrums) {
  constexpr int kRate = 44100;
  constexpr int kBeats = 16;
  // The drums are on the left alone, so the right has only the click.
  const BeatGrid grid = BeatGrid::regular(113, 0.31, 4, 9);
  AudioBuffer drums(2, 9 * kRate);
  for (int beat = 0; beat < kBeats; ++beat) {
    const AudioBuffer hit = noise(1, 4000, beat + 1, 0.15F);
    for (Frame frame = 0; frame < hit.frames(); ++frame)
      drums[0][std::llround(grid.beats[beat] * kRate) + frame] = hit[0][frame] * std::exp(frame / -600.0F);
  }
  save_project(folder / "drums.unbraid",
               {.source = write_audio(folder / "drums.wav", drums),
                .model = "builtin",
                .arrangement = {.speed = 0.7, .click = {.on = true, .gain_db = -6}, .grid = grid}});
  run([&] {
    in_window([&] { return window->take({folder / "drums.unbraid"}), true; });
    wait_for_text("Stems ready");
    keys("space");
    wait_for("playback", [&] { return player().position() > kRate * 88 / 10; });
  });
  AudioBuffer recorded = recording();
  add(recorded.view().channel_range(1, 1), recorded.view().channel_range(0, 1), -1);
  const std::vector<double> hits = attacks_in(recorded[0], kRate);
  const std::vector<double> clicks = attacks_in(recorded[1], kRate);
  ASSERT_EQ(hits.size(), kBeats);
  ASSERT_GE(clicks.size(), kBeats);
  double farthest = 0;
  for (int beat = 0; beat < kBeats; ++beat)
    farthest = std::max(farthest, std::abs(clicks[beat] - hits[beat]));
  report("the farthest that a click is from its hit", farthest * 1000, "ms", 5);
}

TEST_F(Desktop, RepaintsATwoHourFileAtEveryZoom) {
  SKIP_WITHOUT(kSong);
  const fs::path song = folder / "song.wav";
  const fs::path set = folder / "set.wav";
  output_of({"ffmpeg", "-v", "error", "-i", kSong, song});
  output_of({"ffmpeg", "-v", "error", "-stream_loop", "25", "-i", song, "-c", "copy", "-t", "7200", set});
  run([&] {
    in_window([&] { return window->take({set}), true; });
    point_in("Vocals lane");
    for (int tenth = 1; tenth <= 10; ++tenth)
      wait_for("separation", [&] { return window->session().track()->progress() >= tenth / 10.0; });
    wait_for_text("Stems ready");
    EditorView& editor = *in_window([&] { return window->findChild<EditorView*>(); });
    for (const std::string kind : {"waveforms", "spectrograms"}) {
      double slowest = 0;
      for (int halvings = 0; halvings < 25; ++halvings) {
        const double zoom = 1 << halvings;
        const Viewport view = in_window([&] {
          editor.timeline().set_view(
              Viewport(editor.timeline().frames(), editor.timeline().view().width()).zoomed(zoom, 444));
          return editor.timeline().view();
        });
        wait_for("pictures", [&] {
          return std::ranges::all_of(editor.findChildren<LaneView*>(), [](const LaneView* lane) {
            return lane->source().pictures->is_up_to_date();
          });
        });
        // The median of five, each at a slightly new zoom so that no lane can reuse its image.
        std::array<double, 5> times{};
        for (std::size_t turn = 0; turn < times.size(); ++turn) {
          times[turn] = in_window([&] {
            editor.timeline().set_view(view.zoomed(1.001 + 0.001 * static_cast<double>(turn), 0)
                                           .scrolled(static_cast<double>(turn)));
            QElapsedTimer timer;
            timer.start();
            window->repaint();
            return milliseconds(timer);
          });
        }
        std::ranges::sort(times);
        slowest = std::max(slowest, times[times.size() / 2]);
      }
      report("a full repaint of five " + kind + " at the slowest zoom", slowest, "ms", 16);
      in_window([&] {
        return std::ranges::for_each(editor.findChildren<LaneHeader*>(), &LaneHeader::toggle_spectral), true;
      });
    }
    report("peak memory", peak_megabytes(), "MB", 500);
  });
}

TEST_F(Desktop, StaysResponsiveWhileFiveThousandFilesAreDropped) {
  const std::string bytes = contents_of(write_audio(folder / "one.wav", noise(1, 2000)));
  std::vector<fs::path> files(5000);
  for (std::size_t index = 0; index < files.size(); ++index)
    files[index] = write_bytes(folder / concat("library/Track ", index, ".wav"), bytes);
  double longest = 0;
  QElapsedTimer since_beat;
  run([&] {
    in_window([&] {
      auto* const heartbeat = new QTimer(&*window);
      QObject::connect(heartbeat, &QTimer::timeout, heartbeat, [&] {
        if (since_beat.isValid()) longest = std::max(longest, milliseconds(since_beat));
        since_beat.start();
      });
      heartbeat->start(1);
      return true;
    });
    drop(files);
    wait_for_text(QLocale().toString(5000) + " to go");
    click("Start the queue");
    ASSERT_TRUE(eventually([&] { return fs::exists(folder / "Music/Unbraid/builtin/Track 10"); }));
  });
  report("the longest that the window was blocked", longest, "ms", 100);
}

}  // namespace
}  // namespace unbraid::test
