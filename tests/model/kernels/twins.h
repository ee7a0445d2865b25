#pragma once

#include "model/kernels/attention.h"
#include "model/kernels/convolution.h"
#include "model/kernels/lstm.h"

// Slow, plain twins of the kernels, in double precision. Results are dense and row-major.

namespace unbraid::twin {

/// left * transpose(weights) + bias.
std::vector<float> multiply(ConstMatrixView left, ConstMatrixView weights, std::span<const float> bias);

/// `gate` matters to the GLU alone.
double activate(Activation activation, double value, double gate);

std::vector<float> convolve(ConstTensorView in, const Filter& filter, const ConvolutionShape& shape,
                            Extent pad, Extent out);

std::vector<float> convolve_transposed(ConstTensorView in, const Filter& filter, Extent stride, Extent crop,
                                       Extent out);

/// [sequences, steps, inputs] to [sequences, steps, units].
std::vector<float> lstm(ConstTensorView in, const LstmWeights& weights, bool reverse);

std::vector<float> attend(const AttentionInput& in);

/// Gives each run of `count` values a mean of 0 and a deviation of 1.
std::vector<float> standardise(std::span<const float> values, Index count);

}  // namespace unbraid::twin
