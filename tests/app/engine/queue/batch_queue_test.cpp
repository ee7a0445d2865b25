#include "app/engine/queue/batch_queue.h"

#include <gmock/gmock.h>

#include "app/engine/project/project.h"
#include "dsp/base/error.h"
#include "dsp/os/atomic_file.h"
#include "tests/support/audio_files.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/gain_model.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using State = QueueItem::State;
using testing::ElementsAre;
using testing::HasSubstr;

class BatchQueueTest : public testing::Test {
 protected:
  BatchQueueTest() { reopen(); }

  void reopen() {
    queue.reset();
    queue.emplace(folder / "queue.json", pool, [this](const std::string& name) {
      if (name != "good") throw Error("there is no model called " + name);
      return model_of(name, network);
    });
  }

  /// Their ids are 1, 2 and so on.
  void add_songs(const std::vector<std::string>& names) {
    std::vector<fs::path> paths;
    for (const std::string& name : names) {
      paths.push_back(folder / "in" / name);
      if (!fs::exists(paths.back())) write_audio(paths.back(), noise(2, 30000, paths.size()));
    }
    queue->set_settings(settings);
    queue->add(paths);
    ASSERT_TRUE(eventually([&] { return !queue->status().scanning; }));
  }

  void run() {
    queue->start();
    ASSERT_TRUE(eventually([&] { return !queue->status().running; }));
  }

  template <class Value>
  std::vector<Value> each(Value QueueItem::* member) const {
    std::vector<Value> values;
    for (const auto& item : queue->status().items) values.push_back((*item).*member);
    return values;
  }

  TemporaryFolder folder;
  ThreadPool pool{2};
  std::shared_ptr<GainNetwork> network =
      std::make_shared<GainNetwork>(std::vector<std::string>{"a", "b"}, std::vector{0.25F, 0.75F});
  QueueSettings settings{"good", {.folder = folder / "out"}};
  std::optional<BatchQueue> queue;
};

TEST_F(BatchQueueTest, GoesPastABadFileAndRetriesIt) {
  write_file_atomically(folder / "in/bad.wav", "not audio");
  add_songs({"one.wav", "bad.wav", "two.wav"});
  run();
  EXPECT_THAT(each(&QueueItem::state), ElementsAre(State::done, State::failed, State::done));
  EXPECT_THAT(each(&QueueItem::message)[1], HasSubstr("bad.wav"));
  EXPECT_EQ(each(&QueueItem::outputs)[2].at(1), folder / "out/good/two/b.wav");

  write_audio(folder / "in/bad.wav", noise(1, 100));
  queue->retry({1, 2});
  run();
  EXPECT_THAT(each(&QueueItem::state), ElementsAre(State::skipped, State::done, State::done));
}

TEST_F(BatchQueueTest, CancelsTheRunningFileAndGoesOn) {
  add_songs({"one.wav", "two.wav"});
  network->held = true;
  queue->start();
  ASSERT_TRUE(eventually([&] { return each(&QueueItem::state)[0] == State::running; }));
  queue->cancel({1});
  network->held = false;
  run();
  EXPECT_THAT(each(&QueueItem::state), ElementsAre(State::cancelled, State::done));
  EXPECT_FALSE(fs::exists(folder / "out/good/one"));
}

TEST_F(BatchQueueTest, SurvivesARestartInItsOrder) {
  settings.options.arrangement.strips["a"].mute = true;
  settings.options.output = {.format = AudioFormat::flac, .mix_title = "No A"};
  add_songs({"1.wav", "2.wav", "3.wav", "4 \xff.wav", "5.wav"});
  add_songs({"2.wav"});
  queue->move({3, 4}, -9);
  queue->move({1}, 1);
  queue->remove({5});
  EXPECT_THAT(each(&QueueItem::id), ElementsAre(3, 4, 2, 1));
  const std::vector<Input> inputs = each(&QueueItem::input);
  network->held = true;
  queue->start();
  ASSERT_TRUE(eventually([&] { return each(&QueueItem::state)[0] == State::running; }));

  reopen();
  network->held = false;
  EXPECT_EQ(each(&QueueItem::input), inputs);
  EXPECT_THAT(each(&QueueItem::state), testing::Each(State::waiting));
  run();
  EXPECT_TRUE(fs::exists(folder / "out/good/3 (No A).flac"));
  EXPECT_EQ(queue->settings()->options.arrangement, settings.options.arrangement);
}

TEST_F(BatchQueueTest, PausesOnceForAFaultThatIsNoFilesOwn) {
  settings.model = "gone";
  add_songs({"one.wav", "two.wav"});
  run();
  EXPECT_THAT(queue->status().problem, HasSubstr("no model called gone"));
  EXPECT_THAT(each(&QueueItem::state), testing::Each(State::waiting));
}

TEST_F(BatchQueueTest, KeepsNamesakesApartEvenWhenOverwriting) {
  settings.options.overwrite = true;
  add_songs({"x/01.wav", "y/01.wav"});
  run();
  const auto outputs = each(&QueueItem::outputs);
  EXPECT_NE(outputs[0].at(0), outputs[1].at(0));
}

TEST_F(BatchQueueTest, SetsAsideAFileThatItCannotRead) {
  queue.reset();
  const std::string newer = R"({"format": "unbraid-queue", "version": 99})";
  write_file_atomically(folder / "queue.json", newer);
  reopen();
  EXPECT_THAT(queue->status().problem, HasSubstr("format 99"));
  EXPECT_EQ(contents_of(folder / "queue.json.unread"), newer);
}

TEST(SavedQueue, OpensVersionOne) {
  const SavedQueue queue = load_queue(fixture("queue/version-1.json"));
  EXPECT_EQ(queue.settings->options.output.format, AudioFormat::mp3);
  EXPECT_TRUE(queue.settings->options.arrangement.strip("vocals").mute);
  ASSERT_EQ(queue.items.size(), 2);
  EXPECT_EQ(queue.items[0]->outputs.at(0), "/stems/builtin/live/a (Karaoke).mp3");
  EXPECT_EQ(queue.items[1]->state, State::waiting);
}

TEST(SavedQueue, OpensVersionThree) {
  const SavedQueue queue = load_queue(fixture("queue/version-3.json"));
  EXPECT_EQ(queue.settings->options.arrangement.click, (Click{true, 0, 2}));
}

TEST_F(BatchQueueTest, KeepsAFilesChosenTrack) {
  EXPECT_EQ(load_queue(fixture("queue/version-2.json")).items.at(0)->input.audio_track, 1);
  encode_with_ffmpeg(folder / "in/two.mka", glide(1, 3000), 44100,
                     "-f lavfi -i sine=d=0.2 -map 1 -map 0 -c:a flac");
  add_songs({"two.mka"});
  run();
  EXPECT_THAT(each(&QueueItem::message), ElementsAre(HasSubstr("2 tracks")));
  queue->choose_track({1}, 1);
  reopen();
  run();
  EXPECT_EQ(read_audio(each(&QueueItem::outputs).at(0).at(0)).frames(), 3000);
}

TEST(SavedQueue, OpensARowsOwnKeyAndMix) {
  const SavedQueue queue = load_queue(fixture("queue/version-3-own-settings.json"));
  EXPECT_EQ(queue.items.at(0)->own, (OwnSettings{-2, "karaoke"}));
  EXPECT_EQ(queue.items.at(1)->own, OwnSettings{});
}

TEST_F(BatchQueueTest, GivesARowItsOwnKeyAndMixAcrossARestart) {
  add_songs({"mixed.wav", "plain.wav", "odd.wav", "lower.wav"});
  queue->set_own_settings({1}, {.mix = "no-b"});
  queue->set_own_settings({3}, {.mix = "karaoke"});  // which needs vocals
  queue->set_own_settings({4}, {.semitones = -12});
  reopen();
  run();
  EXPECT_THAT(each(&QueueItem::state), ElementsAre(State::done, State::done, State::failed, State::done));
  EXPECT_THAT(each(&QueueItem::message)[2], HasSubstr("no mix called 'karaoke'"));
  const auto outputs = each(&QueueItem::outputs);
  ASSERT_THAT(outputs[0], ElementsAre(folder / "out/good/mixed (No B).wav"));
  AudioBuffer expected = noise(2, 30000, 1);
  scale(expected, 0.25F);
  EXPECT_LT(max_difference(expected, read_audio(outputs[0][0])), 1e-4);
  EXPECT_LT(max_difference(noise(2, 30000, 2), sum_of_files(outputs[1])), 1e-5);
  EXPECT_GT(max_difference(noise(2, 30000, 4), sum_of_files(outputs[3])), 0.01);

  queue->set_own_settings({1, 2}, {.mix = "no-b"});
  EXPECT_THAT(each(&QueueItem::state), ElementsAre(State::done, State::waiting, State::failed, State::done));
}

TEST_F(BatchQueueTest, RendersAProjectWithItsOwnModelAndMixer) {
  const fs::path song = write_audio(folder / "in/song.wav", noise(2, 30000));
  Project project{.source = song, .model = "good"};
  project.arrangement.strips["a"].mute = true;
  save_project(folder / "in/show.unbraid", project);
  project.model = "gone";
  save_project(folder / "in/old.unbraid", project);
  write_file_atomically(folder / "in/bad.unbraid", "{");
  add_songs({"old.unbraid", "bad.unbraid", "show.unbraid"});
  run();
  EXPECT_THAT(each(&QueueItem::message),
              ElementsAre(HasSubstr("no model called gone"), HasSubstr("bad.unbraid"), ""));
  ASSERT_THAT(each(&QueueItem::outputs)[2], ElementsAre(folder / "out/good/show (Mix).wav"));
  AudioBuffer expected = noise(2, 30000);
  scale(expected, 0.75F);
  EXPECT_LT(max_difference(expected, read_audio(folder / "out/good/show (Mix).wav")), 1e-4);
}

TEST_F(BatchQueueTest, SaysWhatAVideosSoundWasWrittenAs) {
  encode_with_ffmpeg(folder / "in/film.mp4", glide(2, 22050), 44100,
                     "-f lavfi -i color=s=32x32:d=0.5 -c:v mpeg4 -c:a aac");
  settings.options.output.keep_video = true;
  add_songs({"film.mp4"});
  run();
  EXPECT_THAT(each(&QueueItem::message), ElementsAre(HasSubstr("the video's sound is aac")));
}

}  // namespace
}  // namespace unbraid::test
