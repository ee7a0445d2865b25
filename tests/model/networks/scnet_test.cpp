#include "model/scnet/scnet.h"

#include <gtest/gtest.h>

#include "model/import/import_model.h"
#include "model/kernels/simd_targets.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/scnet_tensors.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

AudioBuffer one_raw_pass(const std::filesystem::path& weights, ConstAudioView mix, Precision precision) {
  const LoadedNetwork model =
      import_model(weights, weights.parent_path() / "config.yaml", {}, precision).model;
  return test::separate_all(model.network, mix, {.split = false, .raw = true});
}

}  // namespace

TEST(Scnet, AgreesWithPyTorchFromEveryFormatOnEveryTarget) {
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  for_each_simd_target([&](const std::string& target) {
    for (const char* name : {"plain/model.safetensors", "plain/model.ckpt", "plain/model.mlmodelc",
                             "masked/model.safetensors", "masked/model.ckpt"}) {
      const auto weights = test::fixture("networks") / name;
      const AudioBuffer expected = test::read_npy_audio(weights.parent_path() / "expected.npy");
      EXPECT_GT(test::agreement_db(expected, one_raw_pass(weights, mix, Precision::exact)), 100)
          << name << " on " << target;
    }
  });
}

TEST(Scnet, AgreesWithItsAuthorsCodeFromWaveformToWaveform) {
  const auto cases = test::shared_path("oracle/waveform");
  SKIP_WITHOUT(cases);
  for (const char* name : {"plain", "ihf", "masked"}) {
    const AudioBuffer expected = test::read_npy_audio(cases / name / "expected.npy");
    const AudioBuffer mix = test::read_float_wav(cases / "input.wav", expected.frames());
    const AudioBuffer exact = one_raw_pass(cases / name / "model.ckpt", mix, Precision::exact);
    const double agreement = test::agreement_db(expected, exact);
    const double fast_agreement =
        test::agreement_db(exact, one_raw_pass(cases / name / "model.ckpt", mix, Precision::fast));
    std::cout << name << ": exact " << agreement << " dB; fast against exact " << fast_agreement << " dB\n";
    EXPECT_GT(agreement, 80) << name;
    EXPECT_GT(fast_agreement, 45) << name;
  }
}

TEST(Scnet, EveryPublishedConfigHasItsPublishedSizeAndRuns) {
  const std::map<std::string, Index> parameters{{"scnet-small", 10'578'768},
                                                {"scnet-large", 42'181'232},
                                                {"scnet-xl-ihf", 53'466'800},
                                                {"scnet-masked-small", 10'597'284},
                                                {"scnet-masked-xl-ihf", 53'485'316}};
  const Catalogue catalogue = load_catalogue();
  for (const auto& [name, expected] : parameters) {
    const CatalogueEntry* const entry = catalogue.find(name);
    ASSERT_NE(entry, nullptr) << name;
    const auto config = scnet::Config::from_json(entry->config);
    const NamedTensors tensors = test::random_scnet(config, name.find("masked") != std::string::npos);
    Index count = 0;
    for (const auto& [key, tensor] : tensors) count += std::ssize(tensor.values);
    EXPECT_EQ(count, expected) << name;
    const auto network = std::make_shared<scnet::Scnet>(config, tensors, kDefaultPrecision);
    const float loudest =
        peak(test::separate_all(network, test::noise(2, 2000), {.split = false, .raw = true}));
    EXPECT_TRUE(loudest > 0 && loudest < 1e6) << name;
  }
}

TEST(Scnet, RefusesTensorsThatDoNotMatchTheConfig) {
  const scnet::Config config{.dims = {4, 8}, .dual_path_layers = 2};
  const auto building = [&](const NamedTensors& tensors) {
    return [&config, tensors] { scnet::Scnet(config, tensors, Precision::exact); };
  };
  EXPECT_THAT(building(test::random_scnet({.dims = {4, 12}, .dual_path_layers = 2})),
              test::fails_with("globalconv.weight", "[12, 12, 3, 3]", "[8, 8, 3, 3]"));
  EXPECT_THAT(building(test::random_scnet({.dims = {4, 8}, .dual_path_layers = 0})),
              test::fails_with("dp_modules.0", "is missing"));
  EXPECT_THAT(building(test::random_scnet({.dims = {4, 8}, .dual_path_layers = 4})),
              test::fails_with("dp_modules.2", "no place"));
  NamedTensors spoilt = test::random_scnet(config);
  spoilt["decoder.0.0.conv.bias"].values[3] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(building(spoilt), test::fails_with("decoder.0.0.conv.bias", "NaN"));
  spoilt["first_conv.weight"] = {};
  EXPECT_THAT(building(spoilt), test::fails_with("SCNet Tran"));
}

}  // namespace unbraid
