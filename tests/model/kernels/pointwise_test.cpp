#include <gtest/gtest.h>

#include <cmath>

#include "model/kernels/norm.h"
#include "model/kernels/simd_targets.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {

TEST(Activation, AgreesWithItsTwinAtEveryWidthAndSize) {
  using enum Activation;
  constexpr Index kRows = 40;
  for_each_simd_target([](const std::string& target) {
    for (const Index width : {3, 4, 8, 48}) {
      std::vector<float> in = test::random_values(kRows * 2 * width, 1, 3);
      std::ranges::copy(std::array{1e30F, -1e30F, 0.0F, -200.0F, 200.0F}, in.begin());
      std::vector<float> out(kRows * width);
      for (const Activation kind : {none, relu, leaky_relu, silu, gelu, tanh, glu}) {
        activate(kind, {in.data(), kRows, 2 * width, 2 * width}, {}, {out.data(), kRows, width, width});
        for (Index index = 0; index < std::ssize(out); ++index) {
          const float* const value = &in[index / width * 2 * width + index % width];
          const double size = kind == tanh ? 1 : 1 + std::abs(*value);
          ASSERT_NEAR(out[index], twin::activate(kind, *value, value[width]), 4e-7 * size)
              << "kind " << static_cast<int>(kind) << " of " << *value << " on " << target;
        }
      }
    }
  });
}

TEST(GroupNorm, KeepsItsDigitsOverMillionsOfValues) {
  std::vector<float> values = test::random_values(57 * 476 * 100, 1);
  for (float& value : values) value += 3;
  const std::vector<float> expected = twin::standardise(values, std::ssize(values));
  const ChannelScale learnt{std::vector(100, 1.0F), std::vector(100, 0.0F)};
  for_each_simd_target([&](const std::string& target) {
    Workspace workspace;
    const GroupNorm norm(ConstTensorView::dense(values.data(), 57, 476, 100), learnt, workspace);
    std::vector<float> actual(values.size());
    transform_rows({values.data(), 57 * 476, 100, 100}, norm.affine(), {actual.data(), 57 * 476, 100, 100});
    EXPECT_GT(test::agreement_db(expected, actual), 115) << target;
  });
}

TEST(Rows, AreTransposedNormalisedAndRotatedAtEveryWidth) {
  constexpr Index kRows = 7;
  for (const Index width : {2, 12, 64}) {
    std::vector<float> in = test::random_values(kRows * width, 1);
    std::fill_n(in.begin(), width, 0.0F);
    const std::vector<float> gains = test::random_values(width, 2);
    const std::vector<float> turns = test::random_values(kRows * width, 3);  // cosines, then sines
    const ConstMatrixView rows{in.data(), kRows, width, width};
    const ConstMatrixView turn_rows{turns.data(), kRows, width, width};
    const Index half = width / 2;
    std::vector<float> transposed(in.size()), normalised(in.size()), rotated(in.size());
    for (Index row = 0; row < kRows; ++row) {
      const double length = std::max(std::sqrt(moments_of(rows.row_range(row, 1)).squares), 1e-12);
      for (Index column = 0; column < width; ++column) {
        transposed[column * kRows + row] = rows[row][column];
        normalised[row * width + column] = rows[row][column] / length * gains[column];
        const Index x = column % half;
        const Complex point =
            Complex(rows[row][x], rows[row][half + x]) * Complex(turn_rows[row][x], turn_rows[row][half + x]);
        rotated[row * width + column] = column < half ? point.real() : point.imag();
      }
    }
    for_each_simd_target([&](const std::string& target) {
      SCOPED_TRACE(testing::Message() << target << ": " << width);
      std::vector<float> out(in.size());
      transpose_rows(rows, {out.data(), width, kRows, kRows});
      EXPECT_EQ(out, transposed);
      normalise_rows(rows, gains.data(), {out.data(), kRows, width, width});
      EXPECT_GT(test::agreement_db(normalised, out), 125);
      out = in;
      rotate_rows(turn_rows.column_range(0, half), turn_rows.column_range(half, half),
                  {out.data(), kRows, width, width});
      EXPECT_GT(test::agreement_db(rotated, out), 125);
    });
  }
}

TEST(LayerNorm, AgreesWithItsTwin) {
  const std::vector<float> values = test::random_values(19 * 3 * 27, 1);
  for_each_simd_target([&](const std::string& target) {
    Workspace workspace;
    std::vector<float> actual(values.size());
    standardise_pixels(ConstTensorView::dense(values.data(), 19, 3, 27),
                       TensorView::dense(actual.data(), 19, 3, 27), workspace);
    EXPECT_GT(test::agreement_db(twin::standardise(values, 27), actual), 120) << target;
  });
}

}  // namespace unbraid
