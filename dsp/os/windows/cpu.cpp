#include "dsp/os/cpu.h"

#include <algorithm>
#include <bit>

#include "dsp/os/windows/win32.h"

namespace unbraid {

std::optional<double> cpu_quota(const std::filesystem::path& /*root*/) {
  return std::nullopt;
}

int usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  // The masks are empty once the process spans several groups of 64 processors.
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
  const int cores = allowed != 0 ? std::popcount(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return std::max(cores, 1);
}

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

}  // namespace unbraid
