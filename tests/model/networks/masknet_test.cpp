#include "model/masknet/masknet.h"

#include <gtest/gtest.h>

#include "model/kernels/simd_targets.h"
#include "model/store/model.h"
#include "model/weights/model_file.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid {

/// The parameter is a folder of fixtures.
using MasknetShape = testing::TestWithParam<std::string>;

INSTANTIATE_TEST_SUITE_P(Each, MasknetShape, testing::Values("networks/masknet", "networks/masknet-filters"));

TEST_P(MasknetShape, AgreesWithTheTrainingRecipeOnEveryTarget) {
  const ModelFile file = read_model_file(test::fixture(GetParam() + "/model.safetensors"));
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  const AudioBuffer expected = test::read_npy_audio(test::fixture(GetParam() + "/expected.npy"));
  for_each_simd_target([&](const std::string& target) {
    const AudioBuffer actual = test::separate_all(build_model("tiny", file, Precision::exact).network, mix,
                                                  {.split = false, .raw = true});
    EXPECT_GT(test::agreement_db(expected, actual), 90) << target;
  });
}

TEST_P(MasknetShape, LiveItGivesTheCausalStemsAtItsStatedDelay) {
  ModelFile file = read_model_file(test::fixture(GetParam() + "/model.safetensors"));
  std::erase_if(file.tensors,
                [](const auto& tensor) { return tensor.first.find(".backward.") != std::string::npos; });
  const auto network = build_model("causal", file, Precision::exact).network;
  const auto stream = network->open_stream();
  EXPECT_EQ(stream->delay() + stream->hop() - 1, 10'239);

  const AudioBuffer mix = test::noise(2, 150 * stream->hop());
  AudioBuffer live(8, mix.frames());
  for (Frame start = 0; start < mix.frames(); start += stream->hop()) {
    stream->step(mix.view().frame_range(start, stream->hop()), live.view().frame_range(start, stream->hop()));
  }
  // The two start differently: a chunk is padded with zeros inside every layer.
  const Frame settled = 100 * stream->hop();
  const Frame count = 30 * stream->hop();
  const AudioBuffer whole = test::separate_all(network, mix, {.split = false, .raw = true});
  EXPECT_GT(test::agreement_db(whole.view().frame_range(settled, count),
                               live.view().frame_range(settled + stream->delay(), count)),
            90);
}

}  // namespace unbraid
