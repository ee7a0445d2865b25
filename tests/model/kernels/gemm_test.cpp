#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "model/kernels/linear.h"
#include "model/kernels/simd_targets.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

struct Product {
  Index rows;
  Index depth;
  Index outputs;
  std::vector<float> left = test::random_values(rows * depth, 1);
  std::vector<float> weights = test::random_values(outputs * depth, 2);
  std::vector<float> bias = test::random_values(outputs, 3);

  ConstMatrixView left_view() const { return {left.data(), rows, depth, depth}; }
  ConstMatrixView weight_view() const { return {weights.data(), outputs, depth, depth}; }
  std::vector<float> expected() const { return twin::multiply(left_view(), weight_view(), bias); }

  std::vector<float> actual(Precision precision) const {
    Workspace workspace;
    const PackedMatrix matrix(weight_view(), bias, precision);
    const Tensor out = workspace.matrix(rows, matrix.columns());
    PackedMatrix::Input input(matrix, rows, workspace);
    input.set(left_view());
    input.multiply(0, out.pixels());
    std::vector<float> result(rows * outputs);
    copy_rows(out.pixels().column_range(0, outputs), {result.data(), rows, outputs, outputs});
    return result;
  }
};

/// The same 8-bit steps, laid out by hand both as bytes and as 16-bit integers.
struct StepProduct : Product {
  StepProduct(Index row_count, Index inputs, Index columns) : Product{row_count, inputs, columns} {
    for (Index column = 0; column < outputs; ++column) {
      const auto place = [&](Index input, Index each) {
        return column / kPanel * kPanel * round_up(depth, each) +
               (input / each * kPanel + column % kPanel) * each + input % each;
      };
      for (Index input = 0; input < depth; ++input) {
        const auto step = std::clamp(static_cast<int>(60 * weights[column * depth + input]), -127, 127);
        bytes[place(input, 4)] = static_cast<std::int8_t>(step);
        shorts[place(input, 2)] = static_cast<std::int16_t>(step);
        totals[column] += step;
      }
    }
  }

  std::vector<float> in_bytes(Store store) const {
    const Index padded = round_up(depth, 4);
    std::vector<std::uint8_t> values(rows * padded);
    std::vector<float> row_units(rows);
    std::vector<std::int32_t> zeros(rows);
    const ByteRows rounded{{values.data(), rows, padded, padded}, row_units.data(), zeros.data()};
    quantise_bytes(left_view(), rounded);
    std::vector<float> out = residual;
    multiply_bytes(rounded, {bytes.data(), units.data(), totals.data(), bias.data()},
                   {out.data(), rows, outputs, outputs}, store);
    return out;
  }

  std::vector<float> in_shorts(Store store) const {
    const Index padded = round_up(depth, 2);
    std::vector<std::int16_t> values(rows * padded);
    std::vector<float> row_units(rows);
    const IntegerRows rounded{{values.data(), rows, padded, padded}, row_units.data()};
    quantise_coarsely(left_view(), rounded);
    std::vector<float> out = residual;
    multiply_integers(rounded, {shorts.data(), units.data(), bias.data()},
                      {out.data(), rows, outputs, outputs}, store);
    return out;
  }

  std::vector<std::int8_t> bytes = std::vector<std::int8_t>(outputs * round_up(depth, 4));
  std::vector<std::int16_t> shorts = std::vector<std::int16_t>(outputs * round_up(depth, 2));
  std::vector<std::int32_t> totals = std::vector<std::int32_t>(outputs);
  std::vector<float> units = test::random_values(outputs, 4);
  std::vector<float> residual = test::random_values(rows * outputs, 5);
};

}  // namespace

TEST(Gemm, AgreesWithItsTwinForEveryRemainder) {
  for_each_simd_target([](const std::string& target) {
    for (Index rows = 1; rows <= 13; ++rows) {
      for (const auto& [depth, outputs] : {std::pair{1, 5}, {7, 16}, {33, 47}, {18, 96}, {600, 130}}) {
        const Product product{rows, depth, outputs};
        SCOPED_TRACE(testing::Message() << target << ": " << rows << " x " << depth << " x " << outputs);
        EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::exact)), 115);
        EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::fast)), 60);
        // Six deviations in 255 steps leave each side 43 dB, and so their product 40, give or take chance.
        EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::int8)), 37);
      }
    }
  });
}

TEST(Gemm, BytesGiveTheVeryBitsOfTheirSixteenBitTwins) {
  for_each_simd_target([](const std::string& target) {
    if (bytes_multiply_faster())
      std::cout << target << " has dot products\n";  // tests/emulated looks for this
    for (Index rows = 1; rows <= 13; ++rows) {
      for (const auto& [depth, outputs] : {std::pair{1, 16}, {7, 48}, {33, 80}, {130, 144}}) {
        const StepProduct product(rows, depth, outputs);
        for (const Store store : {Store::replace, Store::add})
          ASSERT_EQ(product.in_bytes(store), product.in_shorts(store))
              << target << ": " << rows << " x " << depth;
      }
    }
  });
}

TEST(Gemm, BytesSpendAllOfTheirStepsOnARowOfOneSign) {
  for (const float sign : {1.0F, -1.0F}) {
    Product product{6, 256, 16};
    for (float& value : product.left) value = sign * std::abs(value);
    for (float& weight : product.weights) weight = std::copysign(1.0F, weight);  // which bytes hold exactly
    // Three deviations in 255 steps give 49 dB. Steps on both sides of zero would give 43.
    for_each_simd_target([&](const std::string& target) {
      EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::int8)), 47) << target;
    });
  }
}

TEST(Linear, ActivatesOrAddsWhetherOrNotItsOutputsFillPanels) {
  for (const Index outputs : {6, 32, 208}) {
    const Product product{13, 70, outputs};
    const std::vector<float> sums = product.expected();
    const std::vector<float> residual = test::random_values(std::ssize(sums), 4);
    std::vector<float> activated, gated, added;
    for (Index index = 0; index < std::ssize(sums); ++index) {
      activated.push_back(twin::activate(Activation::gelu, sums[index], 0));
      added.push_back(sums[index] + residual[index]);
      if (index % outputs < outputs / 2)
        gated.push_back(twin::activate(Activation::glu, sums[index], sums[index + outputs / 2]));
    }
    for_each_simd_target([&](const std::string& target) {
      for (const auto& [precision, bound] : {std::pair{Precision::exact, 115}, {Precision::fast, 60}}) {
        SCOPED_TRACE(testing::Message() << target << ", " << name_of(precision) << ": " << outputs);
        Workspace workspace;
        const Linear layer(product.weight_view(), product.bias, precision);
        std::vector<float> out = residual;
        layer.add_to(product.left_view(), {out.data(), 13, outputs, outputs}, workspace);
        EXPECT_GT(test::agreement_db(added, out), bound);
        layer.apply(product.left_view(), Activation::gelu, {out.data(), 13, outputs, outputs}, workspace);
        EXPECT_GT(test::agreement_db(activated, out), bound);
        out.resize(gated.size());
        layer.apply(product.left_view(), Activation::glu, {out.data(), 13, outputs / 2, outputs / 2},
                    workspace);
        EXPECT_GT(test::agreement_db(gated, out), bound);
      }
    });
  }
}

TEST(Gemm, AnOutlierDrownsNoOtherRowOrChannel) {
  Product product{24, 512, 32};
  std::ranges::fill(product.bias, 0);
  for (auto* values : {&product.left, &product.weights}) {
    const std::vector<float> divisors = test::random_values(std::ssize(*values), values->size());
    for (Index index = 0; index < std::ssize(*values); ++index) {
      // Cauchy's distribution, in rows whose levels span 12 decades.
      (*values)[index] *=
          std::pow(10.0F, static_cast<float>(index / product.depth % 13 - 6)) / divisors[index];
    }
  }
  const auto length_of = [&](const float* row) {
    return std::sqrt(moments_of({row, 1, product.depth, 0}).squares);
  };
  const std::vector<float> expected = product.expected();
  for_each_simd_target([&](const std::string& target) {
    const std::vector<float> actual = product.actual(Precision::fast);
    for (Index index = 0; index < std::ssize(actual); ++index) {
      const double scale = length_of(product.left_view()[index / product.outputs]) *
                           length_of(product.weight_view()[index % product.outputs]);
      ASSERT_NEAR(actual[index], expected[index], 1e-4 * scale) << target;
    }
  });
}

TEST(Gemm, TheLargestPossibleSumsDoNotOverflow) {
  for_each_simd_target([](const std::string& target) {
    for (const Index depth : {1, 2, 4, 1024, 9216}) {
      for (const float value : {0.99999994F, 0.9994F, 1.0F, 1.414F, -3e4F, 0.0F}) {
        Product product{2, depth, 16};
        std::ranges::fill(product.left, value);
        std::ranges::fill(product.weights, value);
        EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::fast)), 45)
            << target << ": " << depth << " of " << value;
        EXPECT_GT(test::agreement_db(product.expected(), product.actual(Precision::int8)), 45)
            << target << ": " << depth << " of " << value;
      }
    }
  });
}

}  // namespace unbraid
