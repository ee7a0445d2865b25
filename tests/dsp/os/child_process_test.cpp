#include "dsp/os/child_process.h"

#include <gmock/gmock.h>

#include "dsp/os/atomic_file.h"
#include "tests/support/errors.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> lines_from_child(const std::vector<std::string>& arguments) {
  std::vector<std::string> lines;
  EXPECT_TRUE(
      run_child(program("os_child"), arguments, [&](std::string_view line) { lines.emplace_back(line); }));
  return lines;
}

TEST(ChildProcess, GetsItsArgumentsAsTheyAreAndGivesBothStreamsAsLines) {
  std::vector<std::string> words = {"$a %PATH%",       "",      "\"b\" c", "C:\\My Music\\", "d\\\\\"e",
                                    "Motörhead 曲 🎸", "*.none"};
  std::vector<std::string> arguments = words;
  arguments.insert(arguments.begin(), "echo");
  words.emplace_back("end");
  EXPECT_EQ(lines_from_child(arguments), words);
}

TEST(ChildProcess, ReportsAFailure) {
  const auto ignore = [](std::string_view) {};
  EXPECT_FALSE(run_child(program("os_child"), {"fail"}, ignore));
  EXPECT_THAT([&] { run_child("/no/such/program", {}, ignore); },
              fails_with("/no/such/program", "cannot run"));
}

TEST(ChildProcess, DoesNotInheritTheHostsLibraryPaths) {
  const ScopedVariable libraries("LD_LIBRARY_PATH", "/host/lib");
  const ScopedVariable plugins("QT_PLUGIN_PATH", "/host/qt");
  const ScopedVariable other("UNBRAID_OTHER", "kept 曲");
  EXPECT_THAT(lines_from_child({"environment", "LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "UNBRAID_OTHER"}),
              ElementsAre("unset", "unset", "kept 曲"));
}

TEST(ChildProcess, AStopEndsItAndItsLocks) {
  const TemporaryFolder folder;
  std::stop_source stop;
  std::filesystem::path draft;
  const auto on_line = [&](std::string_view line) {
    draft = line;
    EXPECT_FALSE(remove_unless_locked(draft));
    stop.request_stop();
  };
  EXPECT_THROW(
      run_child(program("os_child"), {"draft", (folder / "song").string()}, on_line, stop.get_token()),
      Error);

  AtomicFile again(folder / "song");
  EXPECT_EQ(again.draft().path(), draft);
  EXPECT_EQ(again.draft().size(), 0);
}

TEST(ChildProcess, LaunchesAProgramFromBesideThisOne) {
  const TemporaryFolder folder;
  EXPECT_FALSE(find_program("no-such-program"));
  launch_child(find_program("os_child").value(), {"write", (folder / "made").string()});
  EXPECT_TRUE(eventually([&] { return exists(folder / "made"); }));
}

TEST(ChildProcess, FindsAProgramOnThePath) {
  const TemporaryFolder folder;
  const std::filesystem::path copy =
      (folder / "elsewhere").replace_extension(program("os_child").extension());
  copy_file(program("os_child"), copy);
  const ScopedVariable path("PATH", folder.path().string());
  EXPECT_EQ(find_program("elsewhere"), copy);
}

}  // namespace
}  // namespace unbraid::test
