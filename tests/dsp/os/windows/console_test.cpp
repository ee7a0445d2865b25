#include <gmock/gmock.h>

#include "dsp/os/atomic_file.h"
#include "dsp/os/child_process.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

std::vector<std::string> printed_by_child(const std::vector<std::string>& arguments) {
  std::vector<std::string> lines;
  run_child(program("os_child"), arguments, [&](std::string_view line) { lines.emplace_back(line); });
  return lines;
}

TEST(WindowsConsole, ExpandsWildcards) {
  const TemporaryFolder folder;
  for (const char* name : {"b 曲.wav", "a.WAV", "a.wave", "disc 1/c.wav"})
    write_file_atomically(folder / name, "");
  const auto in_folder = [&](const char* name) { return (folder / name).string(); };
  EXPECT_THAT(
      printed_by_child({"echo", in_folder("*.wav"), in_folder("disc ?\\c.wav")}),
      testing::ElementsAre(in_folder("a.WAV"), in_folder("b 曲.wav"), in_folder("disc 1\\c.wav"), "end"));
}

TEST(WindowsConsole, CtrlCRequestsAStopAndThenEndsTheProgram) {
  EXPECT_THAT(printed_by_child({"interrupt"}), testing::ElementsAre("stopping"));
}

}  // namespace
}  // namespace unbraid::test
