#pragma once

#include "model/kernels/workspace.h"

namespace unbraid::scnet {

/// An orthonormal real FFT along time: [rows, frames, channels] to [rows, frames / 2 + 1, 2 * channels], with
/// all of the real parts first. `frames` is even.
Tensor fft_over_time(ConstTensorView in, Workspace& workspace);

/// Its inverse, which ignores the imaginary parts of the first and the last bin.
Tensor inverse_fft_over_time(ConstTensorView in, Workspace& workspace);

}  // namespace unbraid::scnet
