#pragma once

#include "model/kernels/gemm.h"

namespace unbraid {

/// Asks for the `part`th of `parts` of some rows, which lie too far apart for the processor to foresee.
inline void prefetch_part(ConstMatrixView rows, Index part, Index parts) {
  for (Index row = part; row < rows.rows; row += parts) {
    for (Index column = 0; column < rows.columns; column += kPanel)
      __builtin_prefetch(rows[row] + column, 0, 2);
  }
}

}  // namespace unbraid
