#pragma once

#include "dsp/base/thread_pool.h"
#include "model/kernels/precision.h"

namespace unbraid::bench {

/// Operations a second, on all of the workers at once, of a loop of multiply-adds that never touches memory.
double measure_peak(Precision precision, const Workers& workers);

}  // namespace unbraid::bench
