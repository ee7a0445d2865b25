#include "model/separation/separator.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>

#include "model/scnet/scnet.h"
#include "model/store/model.h"
#include "tests/support/errors.h"
#include "tests/support/networks.h"
#include "tests/support/scnet_tensors.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

constexpr double kMinus100Dbfs = 1e-5;
constexpr Frame kChunk = 12'000;

/// Gives each of two stems a fixed share of the mix, and one that differs from chunk to chunk if it is
/// `moody`.
class ShareNetwork final : public Network {
 public:
  explicit ShareNetwork(bool moody = false) : moody_(moody) {}

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& /*workspace*/) const override {
    const int call = calls++;
    const float share = moody_ && call % 2 == 1 ? 0.75F : 0.25F;
    silence(stems);
    add(mix, stems.channel_range(0, 2), share);
    add(mix, stems.channel_range(2, 2), 1 - share);
  }

  mutable std::atomic<int> calls = 0;

 private:
  NetworkInfo info_{44100, {"quarter", "rest"}, kChunk, false, true};
  bool moody_;
};

/// Its stems are noise that depends on all of a chunk, and sums to nothing like the mix.
std::shared_ptr<const Network> wild_network(bool track_normalised = true) {
  const scnet::Config config{.chunk_frames = kChunk,
                             .track_normalised = track_normalised,
                             .fft_size = 256,
                             .hop = 128,
                             .dims = {4, 8},
                             .dual_path_layers = 2};
  return std::make_shared<scnet::Scnet>(config, test::random_scnet(config), Precision::exact);
}

}  // namespace

TEST(Separator, StemsHaveTheShapeOfTheSourceAndSumToIt) {
  const auto network = wild_network();
  for (const int rate : {44100, 8000, 96000}) {
    for (const Frame frames : {Frame{1}, Frame{777}, kChunk - 1, kChunk, kChunk + 1}) {
      const int channels = 1 + static_cast<int>(frames % 2);
      const AudioBuffer mix = test::noise(channels, frames);
      const AudioBuffer stems = test::separate_all(network, mix, {}, rate);
      EXPECT_EQ(stems.channels(), 4 * channels);
      EXPECT_LT(test::max_difference(mix, test::sum_of_stems(stems, channels)), kMinus100Dbfs)
          << frames << " at " << rate;
    }
  }
}

TEST(Separator, NoStemLagsAtAnyRateOrSetting) {
  for (const int rate : {44100, 22050, 48000}) {
    for (const SeparationSettings& settings : {SeparationSettings{.raw = true},
                                               {.overlap = 0, .raw = true},
                                               {.overlap = 0.9, .segment_seconds = 0.5, .raw = true},
                                               {.shifts = 3, .raw = true},
                                               {.split = false, .shifts = 2, .raw = true}}) {
      const AudioBuffer stems = test::separate_all(std::make_shared<ShareNetwork>(),
                                                   test::tone(2, 120'000, 3001, rate), settings, rate);
      const AudioBuffer expected = test::tone(2, 120'000, 3001, rate, 0.125F);
      EXPECT_GT(test::agreement_db(expected.view().frame_range(999, 118'000),
                                   stems.view().channel_range(0, 2).frame_range(999, 118'000)),
                90)
          << rate;
    }
  }
}

TEST(Separator, ChunksThatDisagreeMeetWithoutAStep) {
  AudioBuffer steady(1, 5 * kChunk);
  std::ranges::fill(steady[0], 1.0F);
  const AudioBuffer stems = test::separate_all(std::make_shared<ShareNetwork>(true), steady);
  EXPECT_NEAR(stems[0][0], 0.25, 1e-6);
  EXPECT_NEAR(stems[0][kChunk], 0.75, 1e-6);
  EXPECT_LT(test::max_difference(stems.view().frame_range(0, 5 * kChunk - 1),
                                 stems.view().frame_range(1, 5 * kChunk - 1)),
            2e-4);
}

TEST(Separator, ARangeEqualsARunFromTheTopWhateverTheThreads) {
  const auto network = wild_network();
  for (const int rate : {44100, 48000}) {
    BufferSource source(test::noise(2, 140'000), rate);
    const AudioBuffer whole = test::separate_all(network, source.read_all(), {}, rate, 1);
    EXPECT_EQ(test::max_difference(whole, test::separate_all(network, source.read_all(), {}, rate, 9)), 0);
    Separator separator(network, source, scan_profile(source));
    for (const auto& [start, frames] : {std::pair{130'001, 9999}, {5, 1}, {95'000, 3000}}) {
      AudioBuffer part(8, frames);
      separator.read(start, part);
      EXPECT_EQ(test::max_difference(whole.view().frame_range(start, frames), part), 0)
          << start << " at " << rate;
    }
  }
}

TEST(Separator, ReadingInOrderComputesEachChunkOnceAndSilentOnesNever) {
  for (const int rate : {44100, 48000}) {
    const auto network = std::make_shared<ShareNetwork>();
    test::separate_all(network, test::noise(2, 20 * rate), {}, rate);
    EXPECT_EQ(network->calls, 1 + ceil_div(20 * 44100 - kChunk, kChunk * 3 / 4)) << rate;
    network->calls = 0;
    EXPECT_EQ(peak(test::separate_all(network, AudioBuffer(2, rate), {}, rate)), 0);
    EXPECT_EQ(network->calls, 0);
  }
}

TEST(Separator, StemsAreSilentWhereTheMixIs) {
  AudioBuffer mix = test::noise(2, 20'000);
  silence(mix.view().frame_range(5000, 6000));
  EXPECT_EQ(peak(test::separate_all(wild_network(), mix).view().frame_range(5256, 5488)), 0);
}

TEST(Separator, AChannelThatIsSilentIsSilentInEveryStem) {
  AudioBuffer mix = test::noise(2, 30'000);
  silence(mix.view().channel_range(1, 1).frame_range(0, 20'000));
  const AudioBuffer stems = test::separate_all(load_builtin_model().network, mix);
  for (int right = 1; right < stems.channels(); right += 2)
    EXPECT_EQ(peak(stems.view().channel_range(right, 1).frame_range(0, 20'000 - 256)), 0);
  EXPECT_LT(test::max_difference(test::sum_of_stems(stems, 2), mix), 1e-6);
}

TEST(Separator, SilenceAndChannelsThatCancelGiveFiniteStems) {
  AudioBuffer opposed = test::noise(2, 5000);
  std::ranges::transform(opposed[0], opposed[1].begin(), std::negate());
  for (const AudioBuffer& mix : {opposed, AudioBuffer(2, 5000)}) {
    for (const auto& network : {wild_network(), load_builtin_model().network}) {
      EXPECT_LT(peak(test::separate_all(network, mix, {.raw = true})), 100);
      EXPECT_LT(test::max_difference(mix, test::sum_of_stems(test::separate_all(network, mix), 2)),
                kMinus100Dbfs);
    }
  }
}

TEST(Separator, AQuietOrLoudCopyGivesTheSameStemsScaled) {
  const AudioBuffer mix = test::noise(2, 15'000);
  for (const auto& network :
       {wild_network(true), wild_network(false), load_builtin_model(Precision::exact).network}) {
    const AudioBuffer expected = test::separate_all(network, mix);
    for (const float gain : {1e-7F, 3e4F}) {
      AudioBuffer scaled = mix;
      scale(scaled, gain);
      AudioBuffer stems = test::separate_all(network, scaled);
      scale(stems, 1 / gain);
      EXPECT_GT(test::agreement_db(expected, stems), 80) << gain;
    }
  }
}

TEST(Separator, RefusesWhatIsPastItsLimits) {
  const auto network = std::make_shared<ShareNetwork>();
  const auto separating = [&](const SeparationSettings& settings, int channels = 1, int rate = 44100) {
    return [=] { test::separate_all(network, AudioBuffer(channels, 601), settings, rate); };
  };
  EXPECT_THAT(separating({.overlap = 1}), test::fails_with("overlap", "0.95"));
  EXPECT_THAT(separating({.overlap = std::nan("")}), test::fails_with("overlap"));
  EXPECT_THAT(separating({.segment_seconds = 1e9}), test::fails_with("segment", "120"));
  EXPECT_THAT(separating({.split = false}, 1, 1), test::fails_with("601 s", "600 s"));
  EXPECT_THAT(separating({}, 6), test::fails_with("6 channels"));
}

}  // namespace unbraid
