#pragma once

#include "dsp/base/function_ref.h"
#include "model/kernels/workspace.h"

namespace unbraid::bench {

/// How some work would go on more cores than this machine has, in seconds.
struct Schedule {
  double work = 0;     // on one core
  double serial = 0;   // of that: outside any loop, or in a loop of one task
  double elapsed = 0;  // on all of them
  Index barriers = 0;
};

/// Cuts the work as for `cores` threads, and times each task on this one. Then each goes to the core that
/// would be free first. That counts serial work and waits at barriers, but not what cores cost each other in
/// caches and memory.
void schedule_on(int cores, FunctionRef<void(Workspace&)> work,
                 FunctionRef<void(std::string_view stage, const Schedule&)> on_stage);

}  // namespace unbraid::bench
