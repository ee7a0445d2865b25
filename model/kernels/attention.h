#pragma once

#include "model/kernels/precision.h"
#include "model/kernels/workspace.h"

namespace unbraid {

/// Each tensor is [sequences, length, heads * width], with any strides. Keys and values share a length, which
/// is at least 1.
struct AttentionInput {
  ConstTensorView queries;
  ConstTensorView keys;
  ConstTensorView values;
  Index heads = 1;
  /// Any but `exact` uses 16-bit products, on the processors where they are quicker.
  Precision precision = Precision::exact;
};

/// out = softmax(q k / sqrt(width)) v for each sequence and head, with no mask. The scores exist only a tile
/// at a time. `out` has the shape of the queries, and may be them.
void attend(const AttentionInput& in, TensorView out, Workspace& workspace);

}  // namespace unbraid
