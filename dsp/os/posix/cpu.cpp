#include "dsp/os/cpu.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace unbraid {
namespace {

/// No limit reads as "max" in version 2 and as -1 in version 1.
std::optional<double> group_quota(const std::filesystem::path& group) {
  double allowed = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> allowed >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> allowed;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return allowed > 0 && period > 0 ? std::optional(allowed / period) : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, name; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, name);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
      if (const auto quota = group_quota(mount / group))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return tightest;
}

#ifdef __APPLE__

int usable_cores() {
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void lower_thread_priority() {
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
}

#else

int usable_cores() {
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                  ? CPU_COUNT(&allowed)
                  : static_cast<int>(std::thread::hardware_concurrency());
  if (const auto quota = cpu_quota()) cores = static_cast<int>(std::min<double>(cores, std::ceil(*quota)));
  return std::max(cores, 1);
}

void lower_thread_priority() {
  constexpr int kNiceness = 10;
  // A thread that a host's audio thread started has its real-time policy, under which niceness means nothing.
  const sched_param ordinary{};
  sched_setscheduler(0, SCHED_OTHER, &ordinary);
  setpriority(PRIO_PROCESS, gettid(), kNiceness);  // Linux keeps niceness by thread
}

#endif

}  // namespace unbraid
