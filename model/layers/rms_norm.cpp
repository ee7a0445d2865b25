#include "model/layers/rms_norm.h"

#include <cmath>

#include "model/weights/filter_edits.h"

namespace unbraid {

std::vector<float> rms_gains(const Weights& weights, Index size) {
  std::vector<float> gains = weights.values("gamma", {size});
  const float root = std::sqrt(static_cast<float>(size));
  for (float& gain : gains) gain *= root;
  return gains;
}

Filter behind_rms_norm(const Weights& norm, Filter filter) {
  const ChannelScale gains{.scale = rms_gains(norm, filter.inputs),
                           .shift = std::vector<float>(filter.inputs)};
  return fold_input_scale(std::move(filter), gains);
}

}  // namespace unbraid
