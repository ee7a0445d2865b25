#include <thread>

#include "app/engine/batch/fingerprint.h"
#include "tests/app/engine/batch/batch_fixture.h"
#include "tests/support/errors.h"
#include "tests/support/eventually.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public testing::Test, protected BatchBench {
 protected:
  Batch() { options.output.two_stems = "vocals"; }

  /// Whether the two stems in `track` are those of `input`.
  bool holds(const fs::path& track, const fs::path& input) const {
    return max_difference(sum_of_files({out / track / "vocals.wav", out / track / "no_vocals.wav"}),
                          read_audio(input)) < 1e-5;
  }
};

TEST_F(Batch, KeepsBothOfTwoNamesakesAndOneThatLooksNumbered) {
  const Paths inputs{song("a/01.wav", 1), song("b/01.wav", 2), song("01 (2).wav", 3)};
  EXPECT_EQ(run(inputs).done, 3);
  EXPECT_TRUE(holds("01", inputs[0]));
  EXPECT_TRUE(holds("01 (3)", inputs[1]));
  EXPECT_TRUE(holds("01 (2)", inputs[2]));
  EXPECT_EQ(names_under(out).size(), 6) << "no claim or draft is left";
}

TEST_F(Batch, SkipsWhatIsCompleteInAnyOrderAndAfterRetagging) {
  const Paths inputs{song("a/01.wav", 1), song("b/01.wav", 2)};
  run(inputs);
  const auto before = hashes_under(out);
  network->chunks = 0;
  write_audio(inputs[0], read_audio(inputs[0]), 44100, kFloatWav, {{{"TITLE", {"Retagged"}}}});
  EXPECT_EQ(run({inputs[1], inputs[0]}).skipped, 2);
  EXPECT_EQ(events_of(Kind::skipped).at(0).outputs.at(0), out / "01 (2)/vocals.wav");
  EXPECT_EQ(run({inputs[1]}).skipped, 1);
  EXPECT_EQ(network->chunks, 0);
  EXPECT_EQ(hashes_under(out), before);
}

TEST_F(Batch, NumbersTheStemsOfOtherAudioSettingsOrModel) {
  const fs::path input = song("a.wav");
  run({input});
  const auto first = hashes_under(out / "a");
  song("a.wav", 2);
  run({input});
  options.separation.overlap = 0.5;
  run({input});
  model.hash = "retrained";
  run({input});
  for (const char* track : {"a (2)", "a (3)", "a (4)"}) EXPECT_TRUE(holds(track, input));
  EXPECT_EQ(hashes_under(out / "a"), first);
}

TEST_F(Batch, WritesOnlyWhatIsMissing) {
  const fs::path input = song("a.wav");
  run({input});
  const auto whole = hashes_under(out);
  fs::create_hard_link(out / "a/no_vocals.wav", folder / "witness");
  fs::remove(out / "a/vocals.wav");
  EXPECT_EQ(run({input}).done, 1);
  EXPECT_EQ(hashes_under(out), whole);
  EXPECT_TRUE(fs::equivalent(out / "a/no_vocals.wav", folder / "witness"));
}

TEST_F(Batch, ReplacesAUsersFileOnlyWhenAsked) {
  const Paths inputs{song("a/01.wav", 1), song("b/01.wav", 2)};
  const fs::path mine = write_bytes(out / "01/vocals.wav", "my own take");
  run({inputs[0]});
  EXPECT_EQ(contents_of(mine), "my own take");
  EXPECT_TRUE(holds("01 (2)", inputs[0]));
  options.overwrite = true;
  EXPECT_EQ(run(inputs).done, 2);
  EXPECT_TRUE(holds("01", inputs[0]));
  EXPECT_TRUE(holds("01 (2)", inputs[1]));
}

TEST_F(Batch, NeverReplacesAnInputEvenOfAnotherShard) {
  options = {.beside_source = true, .overwrite = true, .shard = {1, 2}};
  const Paths inputs{song("a.wav", 1), song("a/bass.wav", 2)};
  const std::string before = contents_of(inputs[1]);
  run(inputs);
  EXPECT_EQ(events_of(Kind::done).at(0).outputs.at(1), folder / "a (2)/bass.wav");
  options.output = {.stems = {"bass"}, .name_template = "{track}.{ext}"};
  run({inputs[1]});
  EXPECT_THAT(events_of(Kind::done).at(0).outputs, ElementsAre(folder / "a/bass (2).wav"));
  EXPECT_TRUE(contents_of(inputs[1]) == before);
}

TEST_F(Batch, StepsAsideForAFileWhereItsFolderBelongsOrSaysThatItCannot) {
  options.beside_source = true;
  run({song("take")});
  EXPECT_EQ(events_of(Kind::done).at(0).outputs.at(0), folder / "take (2)/vocals.wav");
  options.output.name_template = "take/{track} {stem}.{ext}";
  run({folder / "take"});
  EXPECT_THAT(events_of(Kind::failed).at(0).message, HasSubstr("needs a folder"));
}

TEST_F(Batch, FinishesTheRestAfterABadFile) {
  const BatchSummary summary = run({write_bytes(folder / "bad.mp3", "?"), song("good.wav")});
  EXPECT_EQ(summary.failed, 1);
  EXPECT_THAT(events_of(Kind::failed).at(0).message, HasSubstr("bad.mp3: "));
  EXPECT_THAT(names_under(out), ElementsAre("good/no_vocals.wav", "good/vocals.wav"));
}

TEST_F(Batch, ExportsARange) {
  const AudioBuffer audio = glide(2, 44100);
  const fs::path input = write_audio(folder / "a.wav", audio);
  options.excerpt.start = 0.25;
  options.excerpt.end = 99;
  for (const bool split : {true, false}) {
    options.separation.split = split;
    run({input});
    EXPECT_LT(max_difference(sum_of_files(events_of(Kind::done).at(0).outputs),
                             audio.view().frame_range(11025, 33075)),
              1e-5);
  }
  options.excerpt.start = 2;
  run({input});
  EXPECT_THAT(events_of(Kind::failed).at(0).message, HasSubstr("1.00 s long"));
  EXPECT_FALSE(fs::exists(out / "a (3)"));
}

TEST_F(Batch, PlansNamesAndSizesWithoutWriting) {
  Plan planned = plan({song("a.wav")});
  EXPECT_THAT(planned.jobs.at(0).outputs, ElementsAre(out / "a/vocals.wav", out / "a/no_vocals.wav"));
  EXPECT_EQ(planned.disks.at(0).needed_bytes, 2 * 3000 * 2 * 4);
  EXPECT_FALSE(fs::exists(options.folder));
  EXPECT_EQ(check_space(planned), std::nullopt);
  planned.disks[0].free_bytes = 2000;
  EXPECT_THAT([&] { check_space(planned); }, fails_with("not enough space", "48 kB", "2 kB"));
  planned.options.output.format = AudioFormat::flac;
  EXPECT_THAT(check_space(planned).value_or(""), HasSubstr("may fill up"));
}

TEST_F(Batch, ShardsInAnyOrderGiveWhatOneWorkerWould) {
  const Paths inputs{song("a/01.wav", 1), song("b/01.wav", 2), song("c/01.wav", 3), song("d.wav", 4)};
  run(inputs);
  const auto alone = hashes_under(out);
  fs::remove_all(out);
  for (const int index : {3, 1, 2}) {
    options.shard = {index, 3};
    EXPECT_EQ(run(inputs).done, index == 1 ? 2 : 1);
  }
  EXPECT_EQ(hashes_under(out), alone);
}

TEST_F(Batch, TwoWorkersThatPlannedOneNameClaimTwo) {
  const Paths inputs{song("a/01.wav", 1), song("b/01.wav", 2)};
  const Plan first = plan({inputs[0]});
  const Plan second = plan({inputs[1]});
  ASSERT_EQ(first.jobs[0].outputs, second.jobs[0].outputs);
  network->held = true;
  {
    const std::jthread one([&] { run_batch(first, {}, {}); });
    EXPECT_TRUE(eventually([&] { return names_under(out / "01").size() >= 2; }));
    const std::jthread other([&] { run_batch(second, {}, {}); });
    EXPECT_TRUE(eventually([&] { return fs::exists(out / "01 (2)"); }));
    network->held = false;
  }
  EXPECT_TRUE(holds("01", inputs[0]));
  EXPECT_TRUE(holds("01 (2)", inputs[1]));
}

TEST_F(Batch, TwoWorkersOnOneSongSeparateItOnce) {
  const Plan both = plan({song("a.wav")});
  BatchSummary first;
  std::jthread worker([&] { first = run_batch(both, {}, {}); });
  const BatchSummary second = run_batch(both, {}, {});
  worker.join();
  EXPECT_EQ(first.done + second.done, 1);
  EXPECT_EQ(first.skipped + second.skipped, 1);
  EXPECT_THAT(names_under(out), ElementsAre("a/no_vocals.wav", "a/vocals.wav"));
}

TEST_F(Batch, AStopLeavesNothingOfTheJobInHand) {
  const std::stop_source stop;
  const BatchSummary summary = run_batch(plan({song("a.wav"), song("b.wav"), song("c.wav")}),
                                         {.stop = stop.get_token()}, [&](const BatchEvent& event) {
                                           if (event.job == 1 && event.stage == BatchEvent::Stage::separating)
                                             stop.request_stop();
                                         });
  EXPECT_EQ(summary.end, BatchSummary::End::cancelled);
  EXPECT_EQ(summary.left, 2);
  EXPECT_THAT(names_under(out), ElementsAre("a/no_vocals.wav", "a/vocals.wav"));
  EXPECT_FALSE(fs::exists(out / "b"));
}

// Only a new kEngineVersion may change it, since every library that was split before would be split again.
TEST_F(Batch, HashesSettingsAsEarlierReleasesDid) {
  EXPECT_EQ(settings_hash(options, model), "70bcbd53d5f96396");
}

}  // namespace
}  // namespace unbraid::test
