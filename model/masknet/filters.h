#pragma once

#include "model/masknet/spectrum.h"

namespace unbraid::masknet {

/// A stem's bin is a weighted sum of this many versions of the mix's. The first is the bin itself, under a
/// plain mask. The others can cancel what lies to one side, turn the phase, and move a sound within its
/// window or its bin. Their weights sum to zero over the stems. Above the linear rows only the first two
/// apply.
constexpr Index kTerms = 8;

/// Shares the middle one of three `columns` between the stems: [1, kStems * 2, 2 * kBins or more]. `logits`
/// is [kRows, terms * kStems], with kTerms terms or one.
Tensor share_column(ConstTensorView columns, ConstMatrixView logits, Workspace& workspace);

}  // namespace unbraid::masknet
