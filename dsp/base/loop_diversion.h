#pragma once

#include "dsp/base/thread_pool.h"

namespace unbraid {

/// For benchmarks. Until it is called again with null, every loop that would go to a pool goes to `runner`.
/// No loop may be running at either call.
void divert_loops(const FunctionRef<void(Index count, Task task)>* runner);

}  // namespace unbraid
