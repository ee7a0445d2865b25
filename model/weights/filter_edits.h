#pragma once

#include <span>

#include "model/kernels/linear.h"
#include "model/weights/weights.h"

namespace unbraid {

/// A linear layer's filter whose inputs go through `before` first.
Filter fold_input_scale(Filter filter, const ChannelScale& before);

/// Takes a filter's outputs as runs of `length`, and keeps those numbered in `runs`.
Filter output_runs(const Filter& filter, std::span<const Index> runs, Index length);

/// The outputs of `first`, and then those of `second`.
Filter stack_outputs(Filter first, const Filter& second);

/// In the precision that `weights` chooses for a product of that size.
Linear linear_of(const Weights& weights, const Filter& filter);

}  // namespace unbraid
