#include "model/kernels/instance_norm.h"

#include <gtest/gtest.h>

#include "model/kernels/simd_targets.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {

TEST(InstanceNorm, AgreesWithItsTwinEvenWhereAChannelIsNearlyConstant) {
  constexpr Index kHeight = 7;
  constexpr Index kWidth = 301;
  constexpr Index kPixels = kHeight * kWidth;
  for (const Index channels : {3, 4, 24, 48}) {
    for (const auto& [deviation, least_db] : {std::pair{1.0F, 115}, {0.003F, 70}}) {
      std::vector<float> planes = test::random_values(channels * kPixels, 1, deviation);
      for (Index index = 0; index < std::ssize(planes); ++index) planes[index] += index / kPixels % 5;
      const ChannelScale learnt{test::random_values(channels, 2), test::random_values(channels, 3)};
      const std::vector<float> standard = twin::standardise(planes, kPixels);

      // The input is the first channels of a wider tensor.
      std::vector<float> wide(kPixels * (channels + 1), 1e9F);
      std::vector<float> expected(planes.size());
      for (Index index = 0; index < std::ssize(planes); ++index) {
        const Index channel = index / kPixels;
        wide[index % kPixels * (channels + 1) + channel] = planes[index];
        expected[index % kPixels * channels + channel] =
            standard[index] * learnt.scale[channel] + learnt.shift[channel];
      }
      for_each_simd_target([&, least = least_db](const std::string& target) {
        Workspace workspace;
        const auto in = ConstTensorView::dense(wide.data(), kHeight, kWidth, channels + 1);
        const InstanceNorm norm(in.channel_range(0, channels), learnt, workspace);
        std::vector<float> actual(expected.size());
        transform_rows({wide.data(), kPixels, channels, channels + 1}, norm.affine(),
                       {actual.data(), kPixels, channels, channels});
        EXPECT_GT(test::agreement_db(expected, actual), least) << channels << " on " << target;
      });
    }
  }
}

}  // namespace unbraid
