#pragma once

#include "model/htdemucs/config.h"
#include "model/kernels/convolution.h"
#include "model/kernels/rows.h"

// Both branches are [signals, time, channels]. The spectrum has a signal for each frequency, and its levels
// shorten that axis. The waveform is one long signal, and its levels shorten time.

namespace unbraid::htdemucs {

enum class Branch { spectrum, waveform };

/// `size` on the axis that the branch's levels shorten, and `other` on the other.
constexpr Extent along(Branch branch, Index size, Index other) {
  return branch == Branch::spectrum ? Extent{size, other} : Extent{other, size};
}

/// PyTorch's shape for a convolution's weight in that branch.
std::vector<Index> weight_shape(Branch branch, Index first, Index second, Extent size);

/// A run of steps in time, short enough to stay in the cache through several layers.
struct Stretch {
  Index number;
  Index first;
  Index count;

  template <class Value>
  BasicTensorView<Value> of(BasicTensorView<Value> signal) const {
    return signal.column_range(first, count);
  }
};

Index stretches_in(Index length);
/// The cuts depend on the length alone, so sums that follow them do not depend on the threads.
Stretch stretch_of(Index length, Index number);

void for_each_stretch(Index length, Workspace& workspace, FunctionRef<void(Stretch, Workspace& local)> task);

/// Gives each of many signals a thread, or a lone signal all of them.
void for_each_signal(Index signals, Workspace& workspace, FunctionRef<void(Index y, Workspace& local)> task);

/// Added in order.
Moments sum_of(std::span<const Moments> parts);

}  // namespace unbraid::htdemucs
