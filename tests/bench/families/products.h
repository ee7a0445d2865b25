#pragma once

#include "dsp/base/thread_pool.h"

namespace unbraid::bench {

/// Prints the share of the peak that a RoFormer's large products and its attention reach, in each precision.
void report_products(const Workers& workers);

}  // namespace unbraid::bench
