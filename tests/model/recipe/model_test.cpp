#include <gmock/gmock.h>

#include <random>

#include "tests/support/gain_shelf.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

class Running : public testing::Test, protected GainShelf {
 protected:
  AudioBuffer leaves_of(const Model& recipe, const SeparationSettings& settings = {}) {
    return recipe.open(song, profile, settings)->read_all();
  }

  void expect_shares(const Model& recipe, const std::vector<float>& shares,
                     const SeparationSettings& settings = {}) {
    AudioBuffer expected(2 * static_cast<int>(shares.size()), mix.frames());
    for (int leaf = 0; leaf < std::ssize(shares); ++leaf)
      unbraid::add(mix, expected.view().channel_range(2 * leaf, 2), shares[leaf]);
    EXPECT_LT(max_difference(expected, leaves_of(recipe, settings)), 1e-6);
  }

  AudioBuffer mix = noise(2, 70'000);
  BufferSource song{mix, 44100};
  Profile profile = scan_profile(song);
};

TEST_F(Running, AveragesStemsOfTheSameName) {
  expect_shares(model({"four", "Four"}, {}), {0.2F, 0.3F, 0.2F, 0.3F});
  // Guitar and piano are part of what a model of four calls other, so that model's other is no use to one of
  // six.
  expect_shares(model({"four", "six"}, {}), {0.1F, 0.15F, 0.45F, 0.3F});
  expect_shares(model({"six", "four"}, {}), {0.1F, 0.15F, 0.1F, 0.3F, 0.2F, 0.3F}, {.raw = true});
  expect_shares(model({"voice", "four"}, {}), {0.6F, 0.4F});
}

TEST_F(Running, WeighsEachStemByItself) {
  const Stage bag{.members = {{"four", {{"drums", 1}, {"bass", 3}}},
                              {"Four", {{"bass", 1}, {"other", 1}, {"vocals", 2}}}}};
  expect_shares(model({{bag}}), {0.1F, 0.25F, 0.1F, 0.2F}, {.raw = true});
}

TEST_F(Running, ARemainderIsWhatTheStemsLeave) {
  expect_shares(model({"voice"}, {}), {0.8F, 0.2F});
  expect_shares(model({{{.members = {{"six"}}, .stems = {{"piano"}, {"bass"}}}}}), {0.3F, 0.1F, 0.6F});
  expect_shares(model({"four"}, {{"vocals", "voice"}, {"drums", "kit"}}),
                {0.05F, 0.03F, 0.02F, 0.2F, 0.3F, 0.32F, 0.08F});
}

TEST_F(Running, LeavesSumToTheSongAndAnyRangeEqualsARunFromTheTop) {
  add("careless", {"vocals", "other"}, {0.9F, -0.4F});
  const Model recipe = model({"four", "careless"}, {{"vocals", "careless"}, {"vocals_other", "kit"}});
  std::mt19937 random(1);
  for (const auto& [channels, rate] : {std::pair{2, 44100}, {1, 48000}}) {
    const AudioBuffer audio = noise(channels, 90'001);
    BufferSource source(audio, rate);
    const AudioBuffer whole = recipe.open(source, profile)->read_all();
    EXPECT_LT(max_difference(sum_of_stems(whole, channels), audio), 1e-6);
    ThreadPool pool(3);
    const auto again = recipe.open(source, profile, {}, {&pool});
    for (int read = 0; read < 4; ++read) {
      const auto start = static_cast<Frame>(random() % 80'000);
      AudioBuffer part(whole.channels(), 10'000);
      again->read(start, part);
      EXPECT_EQ(max_difference(part, whole.view().frame_range(start, part.frames())), 0) << start;
    }
  }
}

TEST_F(Running, ComputesEachChunkOfAParentOnce) {
  // Chunks of 8 s: a child then reads further ahead than its parent's separator remembers.
  const SeparationSettings settings{.segment_seconds = 8};
  BufferSource long_song(noise(1, 32 * Frame{44100}), 44100);
  const auto chunks_for = [&](const Model& recipe) {
    networks["four"]->chunks = 0;
    const auto leaves = recipe.open(long_song, profile, settings);
    AudioBuffer block(leaves->shape().channels, 20'000);
    for (Frame start = 0; start < long_song.shape().frames; start += block.frames())
      leaves->read(start, block);
    return networks["four"]->chunks.load();
  };
  EXPECT_EQ(chunks_for(model({"four"}, {})), 5);
  EXPECT_EQ(chunks_for(model({"four"}, {{"vocals", "Four"}, {"drums", "kit"}, {"kick", "voice"}})), 5);
  EXPECT_EQ(networks["kit"]->chunks, 5);
}

TEST_F(Running, KeysFollowWhatAStageComputes) {
  const Model alone = model({"four"}, {});
  const Model chain = model({"four"}, {{"vocals", "kit"}});
  EXPECT_EQ(alone.hash, "hash of four");
  EXPECT_EQ(alone.cache_key({}), "hash of four exact 1 0.25 0 1 1 0");
  EXPECT_EQ(chain.stage_key(0, {}), alone.stage_key(0, {}));
  EXPECT_EQ(model({"four"}, {{"drums", "six"}, {"vocals", "kit"}}).stage_key(2, {}), chain.stage_key(1, {}));
  EXPECT_NE(chain.hash, alone.hash);
  EXPECT_NE(chain.stage_key(1, {.shifts = 2}), chain.stage_key(1, {}));
  for (const Model& other :
       {model({"four"}, {{"drums", "kit"}}), model({"four", "six"}, {{"vocals", "kit"}})}) {
    EXPECT_NE(other.stage_key(1, {}), chain.stage_key(1, {}));
    EXPECT_NE(other.hash, chain.hash);
  }
}

}  // namespace
}  // namespace unbraid::test
