#include "model/kernels/attention.h"

#include <gtest/gtest.h>

#include "model/kernels/simd_targets.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

/// Keys and values lie side by side in one tensor, as a projection leaves them.
struct AttentionCase {
  Index sequences;
  Index queries;
  Index keys;
  Index heads;
  Index width;
  float spread = 1;  // of the scores
  std::vector<float> asked = test::random_values(sequences * queries * heads * width, 1, spread);
  std::vector<float> offered = test::random_values(sequences * keys * 2 * heads * width, 2);

  AttentionInput input(Precision precision = Precision::exact) const {
    const Index channels = heads * width;
    const auto both = ConstTensorView::dense(offered.data(), sequences, keys, 2 * channels);
    return {ConstTensorView::dense(asked.data(), sequences, queries, channels),
            both.channel_range(0, channels), both.channel_range(channels, channels), heads, precision};
  }

  /// Written over a copy of the queries.
  std::vector<float> actual(Precision precision, int threads = 1) const {
    ThreadPool pool(threads);
    Workspace workspace({&pool});
    std::vector<float> result = asked;
    const auto out = TensorView::dense(result.data(), sequences, queries, heads * width);
    AttentionInput in = input(precision);
    in.queries = out;
    attend(in, out, workspace);
    return result;
  }
};

}  // namespace

TEST(Attention, AgreesWithItsTwinAtAwkwardSizes) {
  for (const AttentionCase& shape : {AttentionCase{1, 1, 1, 1, 1},
                                     {5, 62, 62, 2, 64},
                                     {2, 17, 97, 3, 7},
                                     {1, 600, 203, 2, 48},
                                     {1, 33, 1000, 1, 130}}) {
    const std::vector<float> expected = twin::attend(shape.input());
    for_each_simd_target([&](const std::string& target) {
      SCOPED_TRACE(testing::Message() << target << ": " << shape.queries << " by " << shape.keys);
      EXPECT_GT(test::agreement_db(expected, shape.actual(Precision::exact)), 115);
      EXPECT_GT(test::agreement_db(expected, shape.actual(Precision::fast)), 65);
    });
  }
}

TEST(Attention, SurvivesScoresWhoseExponentialsOverflow) {
  const AttentionCase shape{1, 40, 300, 2, 64, 150};
  const std::vector<float> expected = twin::attend(shape.input());
  for_each_simd_target([&](const std::string& target) {
    EXPECT_GT(test::agreement_db(expected, shape.actual(Precision::exact)), 90) << target;
    EXPECT_GT(test::agreement_db(expected, shape.actual(Precision::fast)), 40) << target;
  });
}

TEST(Attention, EqualScoresAndEqualValuesDoNotOverflowItsIntegers) {
  AttentionCase shape{1, 16, 192, 1, 64};
  for (const float value : {0.816F, 1.0F, -1.63F}) {  // the first and last make the longest rows of integers
    std::ranges::fill(shape.offered, value);
    const std::vector<float> expected(shape.asked.size(), value);
    for_each_simd_target([&](const std::string& target) {
      EXPECT_GT(test::agreement_db(expected, shape.actual(Precision::fast)), 65) << target << ": " << value;
    });
  }
}

TEST(Attention, GivesTheSameBitsOnAnyNumberOfThreads) {
  const AttentionCase shape{1, 333, 200, 2, 24};
  for_each_simd_target([&](const std::string& target) {
    for (const Precision precision : {Precision::exact, Precision::fast})
      EXPECT_EQ(shape.actual(precision, 1), shape.actual(precision, 5)) << target;
  });
}

}  // namespace unbraid
