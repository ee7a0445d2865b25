#include "app/engine/track/track.h"

#include <gtest/gtest.h>

#include "app/engine/track/cache_limit.h"
#include "dsp/os/user_folders.h"
#include "tests/support/errors.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/gain_shelf.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr Frame kFrames = 5 * kTrackBlock + 123;

/// Lets the source be read only from a given frame on, until it is opened.
class GatedSource final : public AudioSource {
 public:
  explicit GatedSource(AudioBuffer audio) : inner_(std::move(audio), 44100) {}
  AudioShape shape() const override { return inner_.shape(); }

  std::atomic<Frame> readable_from = 0;

 private:
  void read_inside(Frame start, AudioView out) override {
    if (start < readable_from) throw Error("the disk is full", Error::Kind::disk_full);
    inner_.read(start, out);
  }

  BufferSource inner_;
};

class TrackTest : public testing::Test {
 protected:
  Track open(Frame playhead = 0) {
    return {
        source, profile, cache, {.model = model_of("good", good), .preview = preview, .playhead = playhead}};
  }

  AudioBuffer shares(float first, float second) const {
    AudioBuffer stems(4, kFrames);
    add(mix, stems.view().channel_range(0, 2), first);
    add(mix, stems.view().channel_range(2, 2), second);
    return stems;
  }

  std::filesystem::path only_entry() const {
    return std::filesystem::directory_iterator(folder.path())->path();
  }

  TemporaryFolder folder;
  StemCache cache{folder.path()};
  AudioBuffer mix = noise(2, kFrames);
  std::shared_ptr<GatedSource> source = std::make_shared<GatedSource>(mix);
  Profile profile = scan_profile(*source);
  std::shared_ptr<GainNetwork> good =
      std::make_shared<GainNetwork>(std::vector<std::string>{"a", "b"}, std::vector{0.25F, 0.75F});
  std::optional<Model> preview;
};

TEST_F(TrackTest, ReopensFromTheCacheWithoutComputing) {
  AudioBuffer first;
  {
    Track track = open();
    first = FinalStems(track).read_all();
  }
  EXPECT_GT(agreement_db(shares(0.25F, 0.75F), first), 100);
  good->chunks = 0;
  Track track = open();
  EXPECT_EQ(track.progress(), 1);
  EXPECT_EQ(max_difference(first, FinalStems(track).read_all()), 0);
  EXPECT_EQ(good->chunks, 0);
}

TEST_F(TrackTest, StartsAtThePlayheadAndResumesAfterAFailure) {
  source->readable_from = 2 * kTrackBlock;
  Track track = open(4 * kTrackBlock + 5);
  ASSERT_TRUE(eventually([&] { return track.failure().has_value(); }));
  EXPECT_EQ(track.quality({4 * kTrackBlock, kFrames}), Quality::final);
  EXPECT_EQ(track.quality({0, 1}), Quality::missing);
  EXPECT_THAT([&] { FinalStems(track).read_all(); }, fails_with("the disk is full"));
  source->readable_from = 0;
  track.retry();
  EXPECT_GT(agreement_db(shares(0.25F, 0.75F), FinalStems(track).read_all()), 100);
}

TEST_F(TrackTest, GivesAPreviewInTheFinalOrderButNeverExportsIt) {
  preview = model_of(
      "quick", std::make_shared<GainNetwork>(std::vector<std::string>{"b", "a"}, std::vector{0.6F, 0.4F}));
  good->held = true;
  Track track = open();
  ASSERT_TRUE(eventually([&] { return track.quality({0, kFrames}) == Quality::preview; }));
  AudioBuffer stems(4, kFrames);
  EXPECT_FALSE(track.read(0, stems, Quality::final));
  ASSERT_TRUE(track.read(0, stems, Quality::preview));
  EXPECT_GT(agreement_db(shares(0.4F, 0.6F), stems), 100);

  std::stop_source stop;
  const std::jthread canceller([&] { stop.request_stop(); });
  EXPECT_THROW(FinalStems(track, stop.get_token()).read_all(), Error);
  good->held = false;
  EXPECT_GT(agreement_db(shares(0.25F, 0.75F), FinalStems(track).read_all()), 100);
}

TEST_F(TrackTest, AFollowerGetsAModelsOwnStemsWithoutComputingThemAgain) {
  const auto quick =
      std::make_shared<GainNetwork>(std::vector<std::string>{"b", "a"}, std::vector{0.6F, 0.4F});
  preview = model_of("quick", quick);
  Track track = open(3 * kTrackBlock);
  EXPECT_GT(agreement_db(shares(0.6F, 0.4F), track.follow(*preview, {})->read_all()), 100);
  const int chunks = quick->chunks;
  track.follow(*preview, {})->read_all();
  EXPECT_EQ(quick->chunks, chunks);
  EXPECT_GT(agreement_db(shares(0.25F, 0.75F), track.follow(track.model(), {})->read_all()), 100);
  EXPECT_EQ(track.follow(model_of("another", good), {}), nullptr);
}

TEST_F(TrackTest, AFollowerWaitsThroughAFailureUnlessItIsStopped) {
  source->readable_from = 2 * kTrackBlock;
  Track track = open(4 * kTrackBlock + 5);
  ASSERT_TRUE(eventually([&] { return track.failure().has_value(); }));
  std::stop_source stop;
  const std::jthread canceller([&] { stop.request_stop(); });
  EXPECT_THROW(track.follow(track.model(), stop.get_token())->read_all(), Error);

  const std::jthread mender([&] {
    source->readable_from = 0;
    track.retry();
  });
  EXPECT_GT(agreement_db(shares(0.25F, 0.75F), track.follow(track.model(), {})->read_all()), 100);
}

TEST_F(TrackTest, AFurtherSplitFindsTheEarlierStageInTheCache) {
  GainShelf shelf;
  const auto stems_with = [&](const std::vector<Split>& splits) {
    Track track(source, profile, cache, {.model = shelf.model({"four"}, splits)});
    return FinalStems(track).read_all();
  };
  const AudioBuffer four = stems_with({});
  const int chunks = shelf.networks["four"]->chunks;
  const AudioBuffer five = stems_with({{"vocals", "voice"}});
  EXPECT_EQ(max_difference(four.view().channel_range(0, 6), five.view().channel_range(0, 6)), 0);
  EXPECT_GT(agreement_db(shares(0.32F, 0.08F), five.view().channel_range(6, 4)), 100);
  const int voice_chunks = shelf.networks["voice"]->chunks;
  stems_with({{"drums", "kit"}, {"vocals", "voice"}});
  EXPECT_EQ(shelf.networks["four"]->chunks, chunks);
  EXPECT_EQ(shelf.networks["voice"]->chunks, voice_chunks);
}

TEST_F(TrackTest, APreviewGoesByRoleAndIsSharedAmongAParentsLeaves) {
  GainShelf shelf;
  shelf.networks["voice"]->held = true;
  Track track(source, profile, cache,
              {.model = shelf.model({"voice"}, {{"vocals", "kit"}}), .preview = shelf.model({"Four"}, {})});
  ASSERT_TRUE(eventually([&] { return track.quality({0, kFrames}) == Quality::preview; }));
  AudioBuffer stems(8, kFrames);
  ASSERT_TRUE(track.read(0, stems, Quality::preview));
  EXPECT_GT(agreement_db(shares(0.2F / 3, 0.8F), stems.view().channel_range(4, 4)), 100);
  EXPECT_GT(agreement_db(mix, sum_of_stems(stems, 2)), 100);
}

TEST_F(TrackTest, RecomputesADamagedOrShortenedEntry) {
  const auto read_all = [&] {
    Track track = open();
    return FinalStems(track).read_all();
  };
  const AudioBuffer sound = read_all();
  File::open_to_write(only_entry()).write(1'500'000, "damage");
  EXPECT_EQ(max_difference(sound, read_all()), 0);
  File::open_to_write(only_entry()).resize(700'000);
  EXPECT_EQ(max_difference(sound, read_all()), 0);
}

TEST_F(TrackTest, ClosesInTheMiddleOfAChunk) {
  good->held = true;
  EXPECT_EQ(open().progress(), 0);
}

TEST(StemCache, EvictsTheOldestEntriesThatAreNotOpen) {
  const TemporaryFolder folder;
  const StemCache cache(folder.path(), 350);
  const File oldest = cache.open("open", 100);
  cache.open("old", 100);
  std::filesystem::last_write_time(folder / "open.stems",
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
  std::filesystem::last_write_time(folder / "old.stems",
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  cache.open("recent", 100);
  cache.open("new", 100);
  EXPECT_EQ(cache.bytes_used(), 300);
  EXPECT_TRUE(std::filesystem::exists(folder / "open.stems"));
  EXPECT_FALSE(std::filesystem::exists(folder / "old.stems"));
}

TEST(StemCache, ItsLimitIsStoredAndVersion1IsRead) {
  EXPECT_EQ(stem_cache_limit(), kDefaultCacheBytes);
  store_stem_cache_limit(5);
  EXPECT_EQ(stem_cache_limit(), 5);
  std::filesystem::remove(config_folder() / "stem-cache.json");
  std::filesystem::copy(fixture("stem_cache/version-1.json"), config_folder() / "stem-cache.json");
  EXPECT_EQ(stem_cache_limit(), 25'000'000'000);
}

TEST(StemCache, WorksWithoutItsFolder) {
  const TemporaryFolder folder;
  File::open_to_write(folder / "file");
  EXPECT_EQ(StemCache(folder / "file" / "stems").open("key", 100).size(), 100);
}

}  // namespace
}  // namespace unbraid::test
