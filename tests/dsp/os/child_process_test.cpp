#include "dsp/os/child_process.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

TEST(ChildProcess, GivesBothStreamsAsLinesAndTheOutcome) {
  std::vector<std::string> lines;
  const auto keep = [&](std::string_view line) { lines.emplace_back(line); };
  EXPECT_TRUE(run_child("/bin/sh", {"-c", "echo \"$1\"; printf b >&2", "sh", "$a *"}, keep));
  EXPECT_THAT(lines, testing::ElementsAre("$a *", "b"));
  EXPECT_FALSE(run_child("/bin/sh", {"-c", "exit 3"}, keep));
  EXPECT_THAT([&] { run_child("/no/such/program", {}, keep); }, fails_with("/no/such/program", "cannot run"));
}

TEST(ChildProcess, DoesNotInheritTheHostsLibraryPath) {
  const ScopedVariable libraries("LD_LIBRARY_PATH", "/host/lib");
  const ScopedVariable other("UNBRAID_OTHER", "kept");
  std::string seen;
  run_child("/bin/sh", {"-c", "echo ${LD_LIBRARY_PATH-unset} $UNBRAID_OTHER"},
            [&](std::string_view line) { seen = line; });
  EXPECT_EQ(seen, "unset kept");
}

TEST(ChildProcess, AStopEndsIt) {
  std::stop_source stop;
  const auto run = [&] {
    run_child(
        "/bin/sh", {"-c", "echo ready; exec sleep 3600"}, [&](std::string_view) { stop.request_stop(); },
        stop.get_token());
  };
  EXPECT_THROW(run(), Error);
}

TEST(ChildProcess, LaunchesAProgramFromThePath) {
  const TemporaryFolder folder;
  EXPECT_FALSE(find_program("no-such-program"));
  launch_child(find_program("mkdir").value(), {folder / "made"});
  while (!exists(folder / "made")) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

}  // namespace
}  // namespace unbraid::test
