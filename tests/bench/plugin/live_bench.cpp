// bench_live [INSTANCES [SECONDS [RATE]]] plays noise through live mode as a sound card would, in blocks of
// 128 frames by the clock. It fails if any block is late or dry, or if an instance takes 15% of a core.

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <list>
#include <thread>

#include "app/plugin/core/engine.h"
#include "tests/support/signals.h"

namespace unbraid::plugin {
namespace {

constexpr Frame kBlockFrames = 128;
constexpr double kMaxCoreShare = 0.15;

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// What this thread has computed for, which leaves out the time for which it was not let run.
Seconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

int run(int instances, int seconds, int rate) {
  std::list<Engine> engines(instances);
  for (Engine& engine : engines) engine.prepare({rate, 2});
  const AudioBuffer input = test::noise(2, 4096 * kBlockFrames);
  AudioBuffer output(2, kBlockFrames);
  const std::array outputs{output[0].data(), output[1].data()};
  Controls controls;
  controls.strips.back().mute = true;

  // As a host does for its audio thread. The workers exist already, and stay ordinary threads.
  const sched_param urgent{.sched_priority = 10};
  if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &urgent) != 0) {
    std::puts("real-time priority was refused, so other threads may hold up a callback");
  }

  const Seconds period(static_cast<double>(kBlockFrames) / rate);
  const Index blocks = Index{seconds} * rate / kBlockFrames;
  std::vector<Seconds> callbacks(blocks);
  Seconds most_work{};
  Frame backlog = 0;
  const std::clock_t cpu_start = std::clock();
  const Clock::time_point start = Clock::now();
  for (Index block = 0; block < blocks; ++block) {
    std::this_thread::sleep_until(start + block * period);
    const Frame position = block * kBlockFrames;
    const std::array inputs{&input[0][position % input.frames()], &input[1][position % input.frames()]};
    const Seconds worked = thread_time();
    const Clock::time_point called = Clock::now();
    for (Engine& engine : engines)
      engine.process({kBlockFrames, inputs, outputs}, {position, true}, controls);
    callbacks[block] = Clock::now() - called;
    most_work = std::max(most_work, thread_time() - worked);
    for (Engine& engine : engines) backlog = std::max(backlog, engine.signal_path()->live().backlog());
  }
  const double share = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / seconds / instances;

  Index dry = 0;
  for (Engine& engine : engines) dry += engine.signal_path()->live().late_slices();
  std::ranges::sort(callbacks);
  const Index late = std::ranges::count_if(callbacks, [&](Seconds time) { return time > period; });
  std::printf("%d instances, %d s at %d Hz, %td blocks\n", instances, seconds, rate, blocks);
  std::printf("dry blocks: %td; worst backlog of a worker: %.0f ms\n", dry,
              1e3 * static_cast<double>(backlog) / rate);
  std::printf("callbacks longer than their block: %td; median %.0f us, longest %.0f us, of %.0f us\n", late,
              1e6 * callbacks[blocks / 2].count(), 1e6 * callbacks.back().count(), 1e6 * period.count());
  std::printf("most processor time in a callback: %.0f us\n", 1e6 * most_work.count());
  std::printf("one instance: %.1f%% of a core\n", 100 * share);
  return dry == 0 && late == 0 && share < kMaxCoreShare ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace unbraid::plugin

int main(int argc, char** argv) {
  const auto number = [&](int index, int usual) {
    return index < argc ? std::max(std::atoi(argv[index]), 1) : usual;
  };
  return unbraid::plugin::run(number(1, 4), number(2, 300), number(3, 44100));
}
