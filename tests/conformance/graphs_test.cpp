#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "dsp/base/text.h"
#include "model/import/import_model.h"
#include "model/import/style_weights.h"
#include "model/kernels/simd_targets.h"
#include "model/scnet/scnet.h"
#include "model/style/style_encoder.h"
#include "tests/conformance/relay.h"
#include "tests/conformance/tosa.h"
#include "tests/support/files.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"

namespace unbraid::conformance {
namespace {

class Conformance : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT(test::case_path(""));
    SKIP_WITHOUT(test::shared_path("graphs"));
  }

  template <class Value = float>
  static Array load(const std::string& name) {
    const auto array = test::read_npy<Value>(test::case_path(name));
    return {array.shape, {array.values.begin(), array.values.end()}};
  }

  static std::string graph(const char* name) { return test::contents_of(test::shared_path("graphs") / name); }

  /// One wrong value hardly moves the agreement of millions, so each is held to a bound too, 30 dB looser.
  static void expect_agreement(const Array& expected, const Array& actual, double decibels,
                               const std::string& what) {
    ASSERT_EQ(expected.shape, actual.shape) << what;
    double squares = 0;
    double worst = 0;
    for (std::size_t index = 0; index < expected.values.size(); ++index) {
      squares += expected.values[index] * expected.values[index];
      worst = std::max(worst, std::abs(expected.values[index] - actual.values[index]));
    }
    const double agreement = test::agreement_db(expected.floats(), actual.floats());
    const double worst_value =
        10 * std::log10(squares / static_cast<double>(expected.values.size()) / (worst * worst));
    std::cout << what << ": " << agreement << " dB; the worst value " << worst_value << " dB\n";
    EXPECT_GT(agreement, decibels) << what;
    EXPECT_GT(worst_value, decibels - 30) << what;
  }

  Array run_scnet(const char* weights, Precision precision) {
    const LoadedNetwork model =
        import_model(test::case_path("scnet_small") / weights, {}, {}, precision).model;
    const Tensor spectrum = to_tensor(load("scnet_small/input.npy").transposed({0, 2, 3, 1}), workspace);
    return to_array(dynamic_cast<const scnet::Scnet&>(*model.network).transform(spectrum, workspace))
        .transposed({0, 3, 1, 2});
  }

  ThreadPool pool{2};
  Workspace workspace{{&pool}};
};

TEST_F(Conformance, FloatConvolution) {
  for_each_simd_target([&](const std::string& target) {
    expect_agreement(load("conv2d_f32/expected.npy"),
                     run_tosa(graph("conv2d_f32.tosa"), load("conv2d_f32/input.npy"), workspace), 90, target);
  });
}

TEST_F(Conformance, IntegerTransposedConvolution) {
  const Array expected = load<std::int32_t>("transpose_conv2d_i8/expected.npy");
  for_each_simd_target([&](const std::string& target) {
    const Array actual = run_tosa(graph("transpose_conv2d_i8.tosa"),
                                  load<std::int8_t>("transpose_conv2d_i8/input.npy"), workspace);
    EXPECT_EQ(expected.shape, actual.shape) << target;
    EXPECT_EQ(expected.values, actual.values) << target;
  });
}

TEST_F(Conformance, Midas) {
  const Bindings bindings =
      read_bindings(test::contents_of(test::case_path("midas_small/bindings.safetensors")));
  for_each_simd_target([&](const std::string& target) {
    expect_agreement(load("midas_small/expected.npy"),
                     run_relay(graph("midas_small.relay"), bindings, workspace), 90, target);
  });
}

TEST_F(Conformance, ScnetFromEachFormat) {
  const Array expected = load("scnet_small/expected.npy");
  for (const char* weights : {"scnet_small.ckpt", "scnet_small.safetensors", "scnet_small.mlmodelc"}) {
    expect_agreement(expected, run_scnet(weights, Precision::exact), 90, weights);
  }
}

TEST_F(Conformance, ScnetFastAgainstExact) {
  expect_agreement(run_scnet("scnet_small.ckpt", Precision::exact),
                   run_scnet("scnet_small.ckpt", Precision::fast), 45, "fast");
}

TEST_F(Conformance, StyleEncoderFromEachFormat) {
  const Tensor mel = to_tensor(load("style_encoder/input.npy").transposed({0, 2, 3, 1}), workspace);
  for (const std::string weights : {"style_encoder.pth", "style_encoder.mlmodelc"}) {
    const style::StyleEncoder encoder(read_style_weights(test::case_path("style_encoder") / weights));
    for_each_simd_target([&](const std::string& target) {
      const std::vector<float> style = encoder.encode(mel, workspace);
      expect_agreement(load("style_encoder/expected.npy"),
                       {{1, std::ssize(style)}, {style.begin(), style.end()}}, 60,
                       concat(weights, " on ", target));
    });
  }
}

}  // namespace
}  // namespace unbraid::conformance
