#include "dsp/os/cpu.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

#include "dsp/os/atomic_file.h"
#include "tests/support/files.h"

namespace unbraid {

TEST(CpuQuota, IsTheTightestOfAGroupAndItsParents) {
  const test::TemporaryFolder root;
  write_file_atomically(root / "proc/self/cgroup", "0::/pod/box\n");
  write_file_atomically(root / "sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  write_file_atomically(root / "sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  write_file_atomically(root / "sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 1.5);
}

TEST(CpuQuota, ReadsVersionOne) {
  const test::TemporaryFolder root;
  write_file_atomically(root / "proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n");
  write_file_atomically(root / "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write_file_atomically(root / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  write_file_atomically(root / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
}

TEST(UsableCores, FollowAffinity) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

}  // namespace unbraid
