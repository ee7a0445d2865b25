#pragma once

#include <string>

#include "dsp/base/function_ref.h"

namespace unbraid {

/// The instruction set that the kernels run on, such as "AVX2".
std::string simd_target();

/// Calls `body` once for each instruction set that this build and this processor share, with the kernels held
/// to it. For tests: no other thread may be running kernels.
void for_each_simd_target(FunctionRef<void(const std::string& target)> body);

}  // namespace unbraid
