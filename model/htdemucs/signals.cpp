#include "model/htdemucs/signals.h"

namespace unbraid::htdemucs {

std::vector<Index> weight_shape(Branch branch, Index first, Index second, Extent size) {
  if (branch == Branch::spectrum) return {first, second, size.y, size.x};
  return {first, second, size.x};
}

Index stretches_in(Index length) {
  constexpr Index kLongestStretch = 120;
  return ceil_div(length, kLongestStretch);
}

Stretch stretch_of(Index length, Index number) {
  const Index stretches = stretches_in(length);
  const Index first = length * number / stretches;
  return {number, first, length * (number + 1) / stretches - first};
}

void for_each_stretch(Index length, Workspace& workspace, FunctionRef<void(Stretch, Workspace&)> task) {
  workspace.for_each(stretches_in(length),
                     [&](Index number, Workspace& local) { task(stretch_of(length, number), local); });
}

void for_each_signal(Index signals, Workspace& workspace, FunctionRef<void(Index, Workspace&)> task) {
  if (signals == 1) return task(0, workspace);
  workspace.for_each(signals, task);
}

Moments sum_of(std::span<const Moments> parts) {
  Moments total;
  for (const Moments& part : parts)
    total = {total.count + part.count, total.sum + part.sum, total.squares + part.squares};
  return total;
}

}  // namespace unbraid::htdemucs
