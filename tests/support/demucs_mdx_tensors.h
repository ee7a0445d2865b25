#pragma once

#include "model/htdemucs/config.h"
#include "model/mdx23c/config.h"
#include "model/weights/named_tensors.h"

namespace unbraid::test {

/// Every tensor that a checkpoint of this config holds, with random values. The residual layers narrow by 8,
/// and the feed-forward layers widen by 4, as in the published files.
NamedTensors random_htdemucs(const htdemucs::Config& config);

NamedTensors random_mdx23c(const mdx23c::Config& config);

}  // namespace unbraid::test
