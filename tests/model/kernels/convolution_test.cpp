#include <gtest/gtest.h>

#include <random>

#include "model/kernels/simd_targets.h"
#include "model/kernels/transposed_convolution.h"
#include "model/kernels/winograd.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

/// A seeded case whose output need not line up with its input, so padding falls on every side.
struct ConvolutionCase {
  ConvolutionCase(unsigned seed, bool grouped) : generator(seed) {
    shape = {{draw(1, 4), draw(1, 3)}, {draw(1, 2), draw(1, 2)}, grouped && seed % 2 == 0 ? draw(2, 9) : 1};
    const bool depthwise = shape.groups > 1 && seed % 4 == 0;
    filter = {
        shape.groups * (depthwise ? 1 : draw(1, 20)), {draw(1, 3), draw(1, 4)}, depthwise ? 1 : draw(1, 9)};
    filter.weights = test::random_values(filter.outputs * filter.depth(), seed);
    filter.bias = test::random_values(filter.outputs, seed + 1);
    const Extent size{draw(1, 12), seed % 3 == 0 ? draw(130, 300) : draw(1, 12)};
    values = test::random_values(size.y * size.x * filter.inputs * shape.groups, seed + 2);
    in = ConstTensorView::dense(values.data(), size.y, size.x, filter.inputs * shape.groups);
    if (seed % 5 == 0) in = ConstTensorView::dense(values.data(), size.x, size.y, in.channels).transposed();
    pad = {draw(-1, 2), draw(-1, 2)};
    out = {draw(1, size.y + 2), draw(1, size.x + 2)};
  }

  Index draw(Index lowest, Index highest) {
    return std::uniform_int_distribution(lowest, highest)(generator);
  }

  template <class Layer>
  std::vector<float> run(const Layer& layer, int threads) const {
    ThreadPool pool(threads);
    Workspace workspace({&pool});
    std::vector<float> result(out.y * out.x * filter.outputs);
    layer.run(in, pad, TensorView::dense(result.data(), out.y, out.x, filter.outputs), {}, workspace);
    return result;
  }

  std::mt19937 generator;
  ConvolutionShape shape;
  Filter filter;
  std::vector<float> values;
  ConstTensorView in;
  Extent pad;
  Extent out;
};

}  // namespace

TEST(Convolution, AgreesWithItsTwinForAnyShape) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    const ConvolutionCase c(seed, true);
    const std::vector<float> expected = twin::convolve(c.in, c.filter, c.shape, c.pad, c.out);
    for_each_simd_target([&](const std::string& target) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << " on " << target);
      EXPECT_GT(test::agreement_db(expected, c.run(Convolution(c.filter, c.shape), 2)), 115);
      EXPECT_GT(test::agreement_db(expected, c.run(Convolution(c.filter, c.shape, Precision::fast), 1)), 65);
    });
  }
}

TEST(TransposedConvolution, AgreesWithItsTwinForAnyShape) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const ConvolutionCase c(seed, false);
    const std::vector<float> expected =
        twin::convolve_transposed(c.in, c.filter, c.shape.stride, c.pad, c.out);
    for_each_simd_target([&](const std::string& target) {
      EXPECT_GT(test::agreement_db(expected, c.run(TransposedConvolution(c.filter, c.shape.stride), 2)), 115)
          << "seed " << seed << " on " << target;
    });
  }
}

TEST(WinogradConvolution, AgreesWithItsTwinForAnySize) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    ConvolutionCase c(seed, false);
    c.filter.size = {3, 3};
    c.filter.weights = test::random_values(c.filter.outputs * c.filter.depth(), seed);
    const std::vector<float> expected = twin::convolve(c.in, c.filter, {}, {1, 1}, {c.in.height, c.in.width});
    for_each_simd_target([&](const std::string& target) {
      Workspace workspace;
      const Tensor actual = WinogradConvolution(c.filter).same(c.in, {}, workspace);
      EXPECT_GT(test::agreement_db(expected, {actual.data, expected.size()}), 120)
          << "seed " << seed << " on " << target;
      const Tensor rounded = WinogradConvolution(c.filter, Precision::int8).same(c.in, {}, workspace);
      EXPECT_GT(test::agreement_db(expected, {rounded.data, expected.size()}), 60)
          << "seed " << seed << " on " << target;
    });
  }
}

TEST(WinogradConvolution, WideLayersAgreeWithTheDirectKernelOverSeveralBatches) {
  constexpr Index kInputs = 190;
  constexpr Index kOutputs = 200;
  const Filter filter{kOutputs,
                      {3, 3},
                      kInputs,
                      test::random_values(kOutputs * 9 * kInputs, 1),
                      test::random_values(kOutputs, 2)};
  const std::vector<float> values = test::random_values(71 * 35 * kInputs, 3);
  const auto in = ConstTensorView::dense(values.data(), 71, 35, kInputs);
  ThreadPool pool(3);
  Workspace workspace({&pool});
  const Tensor expected = Convolution(filter).same(in, {}, workspace);
  const Tensor actual = WinogradConvolution(filter).rows(in, 2, 69, {}, workspace);
  constexpr std::size_t kValues = 69 * 35 * kOutputs;
  EXPECT_GT(test::agreement_db({expected.at(2, 0), kValues}, {actual.data, kValues}), 105);
}

TEST(Convolution, AddsItsResidualAfterTheActivation) {
  const Convolution layer({2, {1, 1}, 1, {3, 0}, {0, 0}});  // the gate is half open
  const std::vector<float> in{2, -4};
  std::vector<float> values{10, 20};
  const auto out = TensorView::dense(values.data(), 2, 1, 1);
  Workspace workspace;
  layer.run(ConstTensorView::dense(in.data(), 2, 1, 1), {}, out, {Activation::glu, out}, workspace);
  EXPECT_EQ(values, (std::vector<float>{13, 14}));
}

}  // namespace unbraid
