#include "model/kernels/workspace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace unbraid {

TEST(Workspace, ReusesWhatWasReturned) {
  Workspace workspace;
  const float* const first = workspace.matrix(100, 100).data;
  const Tensor kept = workspace.matrix(100, 50);
  EXPECT_EQ(kept.data, first);
  EXPECT_LT(workspace.matrix(100, 40).data, first + 100 * 100);
}

TEST(Workspace, TensorsOnLoanNeverOverlap) {
  std::mt19937 generator(1);
  Workspace workspace;
  std::vector<Tensor> tensors(12);
  for (int round = 0; round < 300; ++round) {
    const auto slot = generator() % tensors.size();
    Tensor& tensor = tensors[slot];
    ASSERT_EQ(std::count(tensor.data, tensor.data + tensor.channels, static_cast<float>(slot)),
              tensor.channels);
    tensor = workspace.matrix(1, Index{1} << generator() % 19);
    std::fill_n(tensor.data, tensor.channels, static_cast<float>(slot));
  }
}

}  // namespace unbraid
