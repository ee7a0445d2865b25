#include <random>

#include "app/plugin/core/job.h"
#include "tests/app/plugin/core/host.h"

namespace unbraid::test {
namespace {

TEST(Playhead, GoesOnWhenTheHostSaysNothing) {
  Playhead playhead;
  EXPECT_TRUE(playhead.follow({1000, true}, 64).starts_pass);
  const Place place = playhead.follow({}, 64);
  EXPECT_EQ(place.position, 1064);
  EXPECT_TRUE(place.playing);
  EXPECT_FALSE(place.starts_pass);
}

TEST(Playhead, TellsJitterFromAJump) {
  Playhead playhead;
  playhead.follow({1000, true}, 64);
  EXPECT_EQ(playhead.follow({1065, true}, 64).position, 1064);
  EXPECT_TRUE(playhead.follow({1000, true}, 64).starts_pass);
}

TEST(Playhead, ALoopDoesNotStartAnotherBounce) {
  Playhead playhead;
  playhead.follow({0, false}, 64);
  EXPECT_TRUE(playhead.follow({0, true, true}, 64).starts_bounce);
  EXPECT_FALSE(playhead.follow({0, true, true}, 64).starts_bounce);
  playhead.reset();
  EXPECT_TRUE(playhead.follow({64, true, true}, 64).starts_bounce);
}

TEST(Playhead, ARenderWithNoTransportCountsFromEachReset) {
  Playhead playhead;
  for (int render = 0; render < 2; ++render) {
    playhead.reset();
    EXPECT_TRUE(playhead.follow({0, false, true}, 64).starts_bounce);
    EXPECT_EQ(playhead.follow({0, false, true}, 64).position, 64);
  }
}

TEST(Clips, TheLatestAtEachFrameIsWhatIsRead) {
  const Format format{44100, 1};
  std::mt19937 random(1);
  Clips clips;
  AudioBuffer expected(1, 1000);
  for (unsigned round = 0; round < 50; ++round) {
    const Frame start = random() % 700;
    const AudioBuffer audio = noise(1, 1 + random() % 300, round);
    const auto recording = std::make_shared<Recording>(format);
    recording->append(audio);
    overlay(clips, {recording->id(), format, 0, {start, start + audio.frames()}, false, recording});
    copy(audio, expected.view().frame_range(start, audio.frames()));
    ASSERT_EQ(max_difference(ClipSource(clips, {0, 1000}).read_all(), expected), 0);
    ASSERT_EQ(decode_state(encode_state({.clips = clips})).clips.size(), clips.size());
  }
}

TEST(Stems, ThoseWithOtherNamesGoToOther) {
  AudioBuffer given(3, 1);
  given[0][0] = 1;
  given[1][0] = 2;
  given[2][0] = 4;
  AudioBuffer stems(kStems, 1);
  add_as_plugin_stems(std::vector<std::string>{"piano", "vocals", "other"}, given, stems);
  EXPECT_EQ(stems[kOtherStem][0], 5);
  EXPECT_EQ(stems[kVocals][0], 2);
}

TEST(Positions, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_position("83.5", 1000), 83500);
  EXPECT_EQ(parse_position(" 1:23,5 ", 1000), 83500);
  EXPECT_EQ(parse_position("1:00:01", 1000), 3601000);
  for (const char* text :
       {"", "-1", "1:60", "1:", "1.5:00", "1:2:3:4", "nan", "inf", "1e3", "25:00:00", "x"}) {
    EXPECT_EQ(parse_position(text, 1000), std::nullopt) << text;
  }
  EXPECT_EQ(position_text(83500, 1000), "1:23.500");
  EXPECT_EQ(position_text(3601007, 1000), "1:00:01.007");
}

TEST(Job, RunsOneThingAtATimeAndReportsHowItEnded) {
  Job job;
  const auto until_cancelled = [](const Job::Progress& progress, const std::stop_token& stop) -> std::string {
    for (progress(0.5);; std::this_thread::sleep_for(std::chrono::milliseconds(1))) throw_if_stopped(stop);
  };
  EXPECT_TRUE(job.start("Waiting", until_cancelled));
  EXPECT_FALSE(job.start("Second", until_cancelled));
  EXPECT_TRUE(eventually([&] { return job.notice()->text == "Waiting: 50%"; }));
  job.cancel();
  EXPECT_TRUE(eventually([&] { return !job.notice(); }));

  job.start("Failing", [](const auto&, const auto&) -> std::string { throw Error("the reason"); });
  ASSERT_TRUE(eventually([&] { return !job.is_running(); }));
  EXPECT_EQ(job.notice()->text, "the reason");
  job.start("Ended by the destructor", until_cancelled);
}

}  // namespace
}  // namespace unbraid::test
