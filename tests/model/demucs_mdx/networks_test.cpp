#include <gtest/gtest.h>

#include <cmath>

#include "model/htdemucs/htdemucs.h"
#include "model/import/import_model.h"
#include "model/kernels/simd_targets.h"
#include "model/store/families.h"
#include "tests/support/demucs_mdx_tensors.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<const Network> imported(const fs::path& weights, Precision precision = Precision::exact) {
  const fs::path config = weights.parent_path() / "config.yaml";
  return import_model(weights, fs::exists(config) ? config : fs::path(), {}, precision).model.network;
}

double worst_stem_db(ConstAudioView expected, ConstAudioView actual) {
  if (expected.channels() != actual.channels()) return -HUGE_VAL;
  double worst = HUGE_VAL;
  for (int first = 0; first < expected.channels(); first += 2)
    worst =
        std::min(worst, test::agreement_db(expected.channel_range(first, 2), actual.channel_range(first, 2)));
  return worst;
}

/// Wide enough for `fast` to use its own arithmetic.
ModelFile wide_file(std::string_view architecture) {
  if (architecture == htdemucs::kArchitecture) {
    const htdemucs::Config config{.chunk_frames = 9001,
                                  .fft_size = 512,
                                  .channels = 32,
                                  .depth = 3,
                                  .dconv_mode = 3,
                                  .bottom_channels = 128,
                                  .layers = 3,
                                  .heads = 2};
    return {std::string(architecture), config.to_json(), test::random_htdemucs(config)};
  }
  const mdx23c::Config config{.stems = {"drums", "bass", "other", "vocals"},
                              .chunk_frames = 31 * 128,
                              .fft_size = 512,
                              .hop = 128,
                              .bins = 256,
                              .scales = 2,
                              .channels = 64,
                              .growth = 16};
  return {std::string(architecture), config.to_json(), test::random_mdx23c(config)};
}

}  // namespace

class EitherFamily : public testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const Network> build(const NetworkOptions& options) const {
    return family_of(file.architecture).build(file, options);
  }

  AudioBuffer stems_with(const NetworkOptions& options, int threads = 2) const {
    return test::separate_all(build(options), test::noise(2, 3900), {.split = false, .raw = true}, 44100,
                              threads);
  }

  ModelFile file = wide_file(GetParam());
};

TEST(DemucsAndMdx, AgreeWithTheirMakersPackagesOverSeveralChunksOnEveryTarget) {
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  for (const std::string name :
       {"htdemucs/model.th", "htdemucs-msst/model.ckpt", "mdx23c/model.ckpt", "mdx23c-target/model.ckpt"}) {
    const fs::path weights = test::fixture("networks") / name;
    const AudioBuffer expected = test::read_npy_audio(weights.parent_path() / "expected.npy");
    const auto network = imported(weights);
    const SeparationSettings settings{
        .overlap = network->info().usual_overlap, .split = !name.starts_with("htdemucs-msst"), .raw = true};
    for_each_simd_target([&](const std::string& target) {
      EXPECT_GT(worst_stem_db(expected, test::separate_all(network, mix, settings)), 95)
          << name << " on " << target;
    });
  }
}

TEST(DemucsAndMdx, MeetTheBoundsOfTheReferenceCasesOnEveryTarget) {
  const fs::path cases = test::shared_path("oracle/waveform");
  SKIP_WITHOUT(cases);
  for (const char* name : {"htdemucs/model.th", "htdemucs_6s/model.safetensors", "mdx23c/model.ckpt"}) {
    const fs::path weights = cases / name;
    const AudioBuffer expected = test::read_npy_audio(weights.parent_path() / "expected.npy");
    const AudioBuffer mix = test::read_float_wav(weights.parent_path() / "input.wav", expected.frames());
    const SeparationSettings one_pass{.split = false, .raw = true};
    const auto network = imported(weights);
    double worst = HUGE_VAL;
    for_each_simd_target([&](const std::string& target) {
      const double agreement = worst_stem_db(expected, test::separate_all(network, mix, one_pass));
      EXPECT_GT(agreement, 100) << name << " on " << target;
      worst = std::min(worst, agreement);
    });
    const double fast = worst_stem_db(test::separate_all(network, mix, one_pass),
                                      test::separate_all(imported(weights, Precision::fast), mix, one_pass));
    EXPECT_GT(fast, 50) << name;
    std::cout << name << ": exact " << worst << " dB; fast against exact " << fast << " dB\n";
  }
}

TEST_P(EitherFamily, FastStaysCloseToExact) {
  const double agreement = worst_stem_db(stems_with({Precision::exact}), stems_with({Precision::fast}));
  EXPECT_GT(agreement, 50);
  EXPECT_LT(agreement, 110) << "nothing was computed in 16 bits";
}

TEST_P(EitherFamily, ThreadsChangeNoBit) {
  for (const Precision precision : {Precision::exact, Precision::fast})
    EXPECT_EQ(test::max_difference(stems_with({precision}, 1), stems_with({precision}, 5)), 0);
}

TEST_P(EitherFamily, GivesOnlyTheWantedStemsAndTheSameSamplesForThem) {
  const NetworkOptions options{.stems = {"vocals", "bass"}};
  const auto network = build(options);
  EXPECT_EQ(network->info().stems, (std::vector<std::string>{"bass", "vocals"}));
  EXPECT_TRUE(network->info().partial);
  const AudioBuffer all = stems_with({});
  const AudioBuffer some = stems_with(options);
  EXPECT_EQ(test::max_difference(all.view().channel_range(2, 2), some.view().channel_range(0, 2)), 0);
  EXPECT_EQ(test::max_difference(all.view().channel_range(6, 2), some.view().channel_range(2, 2)), 0);
  EXPECT_THAT([&] { build({.stems = {"piano"}}); }, test::fails_with("piano", "drums, bass"));
}

TEST_P(EitherFamily, TakesSilenceAndAnyShortLength) {
  const auto network = build({});
  for (const AudioBuffer& mix : {AudioBuffer(2, 700), test::noise(2, 1), test::noise(2, 385)}) {
    Workspace workspace;
    AudioBuffer stems(8, mix.frames());
    network->separate(mix, stems, workspace);
    EXPECT_LT(test::max_difference(stems, AudioBuffer(8, mix.frames())), 1e4) << mix.frames();
  }
}

TEST_P(EitherFamily, RefusesATensorThatIsLeftOverOrMissing) {
  file.tensors["extra.weight"] = {{1}, {1.0F}};
  EXPECT_THAT([&] { build({}); }, test::fails_with("extra.weight", "no place"));
  file.tensors.erase(file.tensors.begin());
  EXPECT_THAT([&] { build({}); }, test::fails_with("is missing"));
}

INSTANTIATE_TEST_SUITE_P(DemucsAndMdx, EitherFamily, testing::Values("htdemucs", "mdx23c"),
                         [](const auto& family) { return family.param; });

}  // namespace unbraid
