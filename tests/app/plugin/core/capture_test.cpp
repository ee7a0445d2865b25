#include <random>

#include "app/plugin/core/exports.h"
#include "tests/app/plugin/core/host.h"

namespace unbraid::test {
namespace {

using testing::HasSubstr;

constexpr Frame kSongFrames = 70001;

/// Vocals are muted, so stems are 0.6 of the input and the dry signal is all of it.
class CaptureMode : public PluginTest {
 protected:
  CaptureMode() { host_.controls.strips[kVocals].mute = true; }

  ConstAudioView part(Frame first, Frame frames) const { return song_.view().frame_range(first, frames); }
  void capture_song(Frame position = 0) {
    host_.play(song_, position);
    host_.settle(position);
  }
  /// How far playing `audio` is from giving its stems.
  double error_playing(ConstAudioView audio, Frame position, float share = 0.6F) {
    return max_difference(host_.play(audio, position).remix, scaled(audio, share));
  }

  AudioBuffer song_ = noise(2, kSongFrames);
  Host host_{models_.finder(), Mode::capture};
};

TEST_F(CaptureMode, IsDryTheFirstTimeAndStemsFromThenOn) {
  EXPECT_EQ(host_.engine().latency(), 0);
  EXPECT_EQ(max_difference(host_.play(song_, 12345).remix, song_), 0);
  EXPECT_THAT(host_.notice(), HasSubstr("Capturing"));
  host_.settle(12345);
  std::mt19937 random(1);
  host_.block_frames = [&] { return random() % 3 == 0 ? 0 : random() % 2000; };
  EXPECT_LT(error_playing(song_, 12345), kNull);
  EXPECT_THAT(host_.notice(), HasSubstr("ready"));
}

TEST_F(CaptureMode, ALoopIsSeamless) {
  capture_song();
  host_.settle(30000);
  for (int turn = 0; turn < 3; ++turn) EXPECT_LT(error_playing(part(30000, 20011), 30000), kNull);
}

TEST_F(CaptureMode, FetchesTheStartOfALoopBeforeItFirstGetsThere) {
  constexpr Frame kFar = 44100 * 60;
  capture_song();
  capture_song(kFar);
  host_.engine().restore(host_.engine().save({.mode = Mode::capture}));
  host_.prepare({44100, 1});  // forgets every page
  host_.prepare({44100, 2});
  host_.settle(kFar);
  host_.loop_start = 9000;
  host_.play(part(0, 5000), kFar);
  ASSERT_TRUE(eventually([&] { return host_.engine().signal_path()->captured().pages().is_ready_at(9000); }));
  EXPECT_LT(error_playing(part(9000, 9000), 9000), kNull);
}

TEST_F(CaptureMode, IsBackOnTheStemsAMomentAfterAnyJump) {
  const AudioBuffer long_song = noise(2, 44100 * 12);
  host_.bounce(long_song);
  host_.settle();
  const Index revision = host_.engine().revision();
  std::mt19937 random(1);
  for (int jump = 0; jump < 8; ++jump) {
    const Frame position = random() % (long_song.frames() - 6000);
    const ConstAudioView audio = long_song.view().frame_range(position, 6000);
    const Played played = host_.play(audio, position);
    EXPECT_LT(max_difference(from_frame(played.remix, 1500), scaled(from_frame(audio, 1500), 0.6F)), kNull);
  }
  host_.settle();
  EXPECT_EQ(host_.engine().revision(), revision);
}

TEST_F(CaptureMode, AChangeIsHeardDryAndCapturedAgain) {
  song_ = tone(2, kSongFrames, 100, 44100);
  capture_song();
  // Both ends of the edit are zero crossings, so the input has no click of its own.
  scale(song_.view().frame_range(22050, 22050), 0.5F);
  AudioQueue output(2);
  output.append(host_.play(part(0, 40000), 0).remix);
  EXPECT_THAT(host_.notice(), HasSubstr("changed"));
  output.append(host_.play(from_frame(song_, 40000), 40000).remix);
  EXPECT_EQ(max_difference(output.view().frame_range(23000, 21000), part(23000, 21000)), 0);
  EXPECT_LT(max_difference(from_frame(output.view(), 46000), scaled(from_frame(song_, 46000), 0.6F)), kNull);
  EXPECT_LT(largest_step(output.view()), 0.009);

  host_.settle();
  EXPECT_LT(error_playing(song_, 0), 1e-3);  // what matched within the tolerance was not captured again
  EXPECT_EQ(host_.engine().status().takes->size(), 1);
}

TEST_F(CaptureMode, AtUnityTheOutputIsTheInputWhateverHappens) {
  host_.controls.strips = {};
  capture_song();
  add(noise(2, kSongFrames, 2, 2e-5F), song_);
  copy(noise(2, 3000, 3), song_.view().frame_range(20000, 3000));
  silence(song_.view().frame_range(40000, 3000));
  EXPECT_LT(error_playing(song_, 0, 1), kNull);
  EXPECT_LT(error_playing(song_, 60000, 1), kNull);
}

TEST_F(CaptureMode, SilenceDitherScrubbingAndTheHostsFadesReplaceNothing) {
  capture_song();
  const Index revision = host_.engine().revision();
  host_.play(AudioBuffer(2, kSongFrames));
  AudioBuffer replayed(part(5000, 40000));
  add(noise(2, 40000, 2, 2e-5F), replayed);
  scale(replayed.view().frame_range(0, 500), 0.5F);
  scale(replayed.view().frame_range(39500, 500), 0.5F);
  host_.play(replayed, 5000);
  for (Frame position = 0; position < 200000; position += 3000) host_.play(part(0, 512), position);
  host_.settle();
  EXPECT_EQ(host_.engine().revision(), revision);
}

TEST_F(CaptureMode, PassesInAnyOrderMakeOneTakeWithTheSongsOwnSilences) {
  silence(song_.view().frame_range(0, 3000));
  silence(song_.view().frame_range(30000, 10000));
  song_ = padded(song_, 100000);
  host_.bounce(from_frame(song_, 35000), 35000);
  host_.play(part(0, 35000), 0);
  host_.settle();
  const Takes takes = *host_.engine().status().takes;
  ASSERT_EQ(takes.size(), 1);
  EXPECT_EQ(max_difference(captured_mix(takes).read_all(), song_), 0);
}

TEST_F(CaptureMode, AHostThatIsLeftRunningRecordsNoEndlessSilence) {
  host_.bounce(padded(song_, 44100 * 20));
  host_.settle();
  const Clips clips = host_.engine().status().clips;
  EXPECT_EQ(extent(clips), (FrameRange{0, kSongFrames}));
  EXPECT_LT(clips.at(0).recording->frames(), kSongFrames + 44100 * 11);
}

TEST_F(CaptureMode, ABounceWaitsForAllThatIsCapturedAndCapturesTheRest) {
  host_.engine().set_model("better");
  host_.play(part(0, 30000));
  const Played first = host_.bounce(song_);
  EXPECT_LT(max_difference(first.remix.view().frame_range(0, 30000), scaled(part(0, 30000), 0.3F)), kNull);
  EXPECT_EQ(max_difference(from_frame(first.remix, 30441), from_frame(song_, 30441)), 0);
  EXPECT_THAT(host_.notice(), HasSubstr("bounce again"));

  const Played second = host_.bounce(song_);
  EXPECT_LT(max_difference(second.remix, scaled(song_, 0.3F)), kNull);
  EXPECT_THAT(host_.notice(), testing::Not(HasSubstr("bounce again")));
  host_.block_frames = [] { return 777; };
  EXPECT_EQ(max_difference(host_.bounce(song_).stems, second.stems), 0);
}

TEST_F(CaptureMode, APreviewStandsInUntilTheChosenModelIsDone) {
  models_.better->held = true;
  host_.engine().set_model("better");
  host_.play(song_);
  EXPECT_TRUE(eventually([&] {
    host_.stop();
    return error_playing(part(0, 2000), 0) < kNull;
  }));
  models_.better->held = false;
  host_.settle();
  EXPECT_LT(error_playing(song_, 0, 0.3F), kNull);
}

TEST_F(CaptureMode, IsDryUntilStemsAreReady) {
  models_.builtin->chunked.held = true;
  host_.play(song_);
  host_.engine().release();
  EXPECT_TRUE(eventually([&] {
    EXPECT_EQ(error_playing(part(0, 2000), 0, 1), 0);
    return host_.notice().ends_with("0%. You hear the dry signal here.");
  }));
}

TEST_F(CaptureMode, AModelThatIsNotInstalledGivesDryAudioAndTheReason) {
  host_.engine().set_model("absent");
  host_.bounce(song_);
  EXPECT_EQ(max_difference(host_.bounce(song_).remix, song_), 0);
  EXPECT_TRUE(eventually([&] { return host_.engine().status().problem == "absent is not installed"; }));
}

TEST_F(CaptureMode, BypassIsExact) {
  capture_song();
  host_.controls.bypassed = true;
  EXPECT_EQ(max_difference(from_frame(host_.play(song_).remix, 441), from_frame(song_, 441)), 0);
}

TEST_F(CaptureMode, ACaptureWaitsOutAChangeOfRate) {
  capture_song();
  host_.prepare({48000, 2});
  EXPECT_THAT(host_.notice(), HasSubstr("44100 Hz"));
  const AudioBuffer other = noise(2, 20000, 2);
  EXPECT_EQ(error_playing(other, 0, 1), 0);
  host_.prepare({44100, 2});
  host_.settle();
  EXPECT_LT(error_playing(song_, 0), kNull);
}

TEST_F(CaptureMode, CanBeDeletedInMidJob) {
  models_.better->held = true;
  {
    Host doomed(models_.finder(), Mode::capture);
    doomed.engine().set_model("better");
    doomed.play(song_);
    doomed.play(song_, 44100 * 60);
    ASSERT_TRUE(eventually([&] {
      const auto takes = doomed.engine().status().takes;
      return !takes->empty() && takes->front()->is_working();
    }));
  }
  EXPECT_EQ(models_.better->chunks, 0);
  EXPECT_TRUE(is_empty(captures_folder())) << "no song refers to them";
}

TEST_F(CaptureMode, AFileStandsInWhateverTheTrackHolds) {
  BufferSource file(tone(1, 22050, 440, 22050), 22050);
  host_.engine().add_clip(clip_from_file(file, {44100, 2}, 5000, [](double) {}, {}));
  const Index revision = host_.engine().revision();
  const AudioBuffer expected = tone(2, 44100, 440, 44100, 0.3F);
  for (const AudioBuffer& track : {AudioBuffer(2, 44100), noise(2, 44100)}) {
    const Played played = host_.bounce(track, 5000);
    EXPECT_GT(
        agreement_db(expected.view().frame_range(2000, 40000), played.remix.view().frame_range(2000, 40000)),
        80);
  }
  host_.settle();
  EXPECT_EQ(host_.engine().revision(), revision);
}

TEST_F(CaptureMode, ExportsAndDrawsWhatIsOnTheTimeline) {
  host_.engine().draw_overviews();
  capture_song(-1000);
  const Takes takes = *host_.engine().status().takes;
  EXPECT_EQ(export_range(takes), (FrameRange{0, kSongFrames - 1000}));
  EXPECT_LT(
      max_difference(ExportedStem(takes, kVocals, {}).read_all(), scaled(from_frame(song_, 1000), 0.4F)),
      kNull);
  ASSERT_TRUE(eventually([&] {
    return !takes[0]->overview()->empty() && takes[0]->overview()->front().quality == Quality::final;
  }));
  EXPECT_NEAR(takes[0]->overview()->front().peaks[kVocals], 0.4 * peak(part(0, kOverviewFrames)), kNull);

  host_.engine().set_model("better");
  EXPECT_NE(handed_out_path(takes, "bass"), handed_out_path(*host_.engine().status().takes, "bass"));
  EXPECT_THAT([] { export_range({}); }, fails_with("Nothing"));
}

TEST_F(CaptureMode, TheEditorAndTheHostMayActWhileItPlays) {
  host_.waits_for_workers = false;
  host_.controls.strips = {};
  std::atomic<int> rounds = 0;
  const std::jthread editor([&](const std::stop_token& stop) {
    for (Engine& engine = host_.engine(); !stop.stop_requested(); ++rounds) {
      describe(engine.status());
      engine.take_peak(0);
      engine.set_model(rounds % 8 < 4 ? "better" : "builtin");
      if (rounds % 5 == 0) engine.restore(engine.save({.mode = Mode::capture}));
      if (rounds % 23 == 22) engine.clear_capture();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  });
  while (rounds < 50) {
    EXPECT_LT(error_playing(part(0, 20000), 0, 1), kNull);
    EXPECT_LT(max_difference(host_.bounce(part(0, 20000)).remix, part(0, 20000)), kNull);
  }
}

}  // namespace
}  // namespace unbraid::test
