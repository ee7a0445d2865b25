#include "model/store/machine_speed.h"

#include <algorithm>
#include <chrono>
#include <vector>

#include "dsp/os/cpu.h"
#include "model/kernels/linear.h"

namespace unbraid {
namespace {

/// Of the speed of one large product, what a whole network keeps.
constexpr double kNetworkEfficiency = 0.6;

/// In GFLOP a second for each core, while all of them work, since some may be halves of one.
double measure_product_speed() {
  using Clock = std::chrono::steady_clock;
  constexpr Index kRows = 192;
  constexpr Index kWidth = 384;
  constexpr int kRounds = 12;
  const std::vector<float> values(kWidth * kWidth, 0.01F);
  const Linear layer({values.data(), kWidth, kWidth, kWidth}, {}, kDefaultPrecision);
  const int cores = usable_cores();
  ThreadPool pool(cores);
  std::vector<double> speeds(cores);
  Workers{.pool = &pool}.for_each(cores, [&](Index task, int /*slot*/) {
    Workspace workspace;
    std::vector<float> out(kRows * kWidth);
    std::vector<double> seconds;
    for (int round = 0; round < kRounds; ++round) {
      const auto start = Clock::now();
      layer.apply({values.data(), kRows, kWidth, kWidth}, Activation::none,
                  {out.data(), kRows, kWidth, kWidth}, workspace);
      seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::ranges::sort(seconds);
    speeds[task] = 2e-9 * kRows * kWidth * kWidth / std::max(seconds[kRounds / 2], 1e-6);
  });
  std::ranges::sort(speeds);
  return speeds[cores / 2];
}

}  // namespace

double work_per_second(int threads) {
  static const double kCoreSpeed = measure_product_speed();
  return kNetworkEfficiency * kCoreSpeed * std::min(threads, usable_cores());
}

}  // namespace unbraid
