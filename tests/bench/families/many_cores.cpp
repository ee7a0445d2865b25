#include "tests/bench/families/many_cores.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "dsp/base/loop_diversion.h"

namespace unbraid::bench {

void schedule_on(int cores, FunctionRef<void(Workspace&)> work,
                 FunctionRef<void(std::string_view, const Schedule&)> on_stage) {
  using Clock = std::chrono::steady_clock;
  ThreadPool pool(cores);
  Workspace workspace({&pool});
  Schedule stage;
  auto since = Clock::now();
  const auto lap = [&] {
    const auto now = Clock::now();
    return std::chrono::duration<double>(now - std::exchange(since, now)).count();
  };
  const auto count_serial = [&](double seconds) {
    stage.work += seconds;
    stage.serial += seconds;
    stage.elapsed += seconds;
  };
  const auto run_loop = [&](Index count, Task task) {
    if (count == 1) return task(0, 0);
    count_serial(lap());
    std::vector<double> busy(cores);
    for (Index index = 0; index < count; ++index) {
      task(index, 0);
      const double seconds = lap();
      *std::ranges::min_element(busy) += seconds;
      stage.work += seconds;
    }
    stage.elapsed += std::ranges::max(busy);
    ++stage.barriers;
  };
  workspace.on_stage = [&](std::string_view name, double /*operations*/) {
    count_serial(lap());
    on_stage(name, std::exchange(stage, {}));
  };

  const FunctionRef<void(Index, Task)> runner = run_loop;
  struct Restore {
    ~Restore() { divert_loops(nullptr); }
  } const restore;
  divert_loops(&runner);
  work(workspace);
}

}  // namespace unbraid::bench
