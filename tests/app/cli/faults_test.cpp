#include <csignal>
#include <random>

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/eventually.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A small library with two namesakes and a song that clips, so that every path of an export is taken.
class Faults : public CommandLine {
 protected:
  Faults() {
    song("a/01.wav", 1);
    song("b/01.wav", 2);
    AudioBuffer loud = glide(2, 4410, 44100, 3);
    scale(loud, 9);
    write_audio(folder / "loud.wav", loud);
  }

  Outcome run_with_fault(const std::string& options, const char* fault, long point) const {
    // LD_PRELOAD takes a space for the end of a path, and the checkout's may have one.
    const std::filesystem::path shim = UNBRAID_FAULT_SHIM;
    const ScopedVariable libraries("LD_LIBRARY_PATH", shim.parent_path().string());
    const ScopedVariable preload("LD_PRELOAD", shim.filename().string());
    const ScopedVariable before_asan("ASAN_OPTIONS", "verify_asan_link_order=0");
    const ScopedVariable where(fault, concat(point));
    return run(options + " -j 1 a/01.wav b/01.wav loud.wav");
  }

  /// Runs undisturbed, and returns how many writes that takes.
  long run_reference(const std::string& options) {
    const Outcome outcome = run_with_fault(options + " -o reference", "FAULT_COUNT", 1);
    EXPECT_THAT(outcome.err, HasSubstr("would clip"));
    reference = hashes_under(folder / "reference");
    return std::stol(outcome.out);
  }

  void expect_only_whole_files() const {
    for (const auto& [name, hash] : hashes_under(folder / "separated")) {
      if (fs::path(name).filename().string().starts_with(".unbraid-")) continue;
      EXPECT_THAT(reference, testing::Contains(testing::Pair(name, hash)));
    }
  }

  void expect_to_finish(const std::string& options) const {
    succeed(options + " a/01.wav b/01.wav loud.wav");
    EXPECT_EQ(hashes_under(folder / "separated"), reference);
    fs::remove_all(folder / "separated");
  }

  long any_up_to(long highest) { return std::uniform_int_distribution<long>(1, highest)(random); }

  std::map<std::string, std::string> reference;
  std::mt19937 random{1};
};

TEST_F(Faults, ABatchThatIsKilledAnywhereFinishesWithTheSameBytes) {
  const std::string options = "--int16";
  const long writes = run_reference(options);
  const auto kill_and_finish = [&](const char* fault, long point) {
    SCOPED_TRACE(concat(fault, '=', point));
    EXPECT_EQ(run_with_fault(options, fault, point).exit_code, -SIGKILL);
    expect_only_whole_files();
    run_with_fault(options, "FAULT_KILL_AT", any_up_to(writes / 2));  // and again, as it resumes
    expect_only_whole_files();
    expect_to_finish(options);
  };
  for (int trial = 0; trial < 5; ++trial) kill_and_finish("FAULT_KILL_AT", any_up_to(writes));
  for (const long rename : {2, 4, 7}) kill_and_finish("FAULT_KILL_AT_RENAME", rename);
}

TEST_F(Faults, AFullDiskStopsTheBatchOnceInEveryFormat) {
  for (const char* format : {"wav --int16", "flac", "mp3 --mp3-preset 7", "ogg", "stem"}) {
    const std::string options = concat("-n builtin --format ", format);
    fs::remove_all(folder / "reference");
    const long writes = run_reference(options);
    for (const long point : {any_up_to(writes), writes}) {  // the last write is a tag's
      SCOPED_TRACE(concat(format, " at ", point));
      const Outcome outcome = run_with_fault(options, "FAULT_FULL_AT", point);
      EXPECT_EQ(outcome.exit_code, 1);
      EXPECT_THAT(lines_of(outcome.err), testing::Contains(HasSubstr("No space left")).Times(1));
      EXPECT_THAT(outcome.err, testing::Not(HasSubstr(".unbraid-")));
      EXPECT_THAT(hashes_under(folder / "separated"), testing::IsSubsetOf(reference));
      expect_to_finish(options);
    }
  }
}

TEST_F(Faults, AKilledBatchKeepsItsModelThoughABetterOneHasArrived) {
  run_reference("--int16");
  run_with_fault("--int16", "FAULT_KILL_AT_RENAME", 6);
  succeed("models add", {tiny_model, "scnet-small", "--config", tiny_config});
  expect_to_finish("--int16");
  succeed("--int16 a/01.wav b/01.wav loud.wav");
  EXPECT_TRUE(fs::exists(folder / "separated/scnet-small/loud/bass.wav"))
      << "once it has finished, the default is back";
}

TEST_F(CommandLine, CtrlCEndsARunAndLeavesNoFinalName) {
  song("long.wav", 1, 20 * 44100);
  Process process(command("-n builtin --shifts 32 -j 1 long.wav"), folder.path());
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "separated/builtin/long"); }));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().exit_code, -SIGINT);
  EXPECT_THAT(names_under(folder / "separated"), testing::Each(HasSubstr("/.unbraid-")));
}

TEST_F(CommandLine, TheManualsRecipeForGnuParallelGivesWhatOneWorkerWould) {
  song("a/01.wav", 1);
  song("b/01.wav", 2);
  song("c d.wav", 3);
  write_bytes(folder / "songs.txt", "a/01.wav\nb/01.wav\nc d.wav\n");
  succeed("--files-from songs.txt -o alone");
  const Words manual = lines_of(contents_of(source_path("docs/command-line.md")));
  const auto recipe =
      std::ranges::find_if(manual, [](const std::string& line) { return line.starts_with("parallel "); });
  ASSERT_NE(recipe, manual.end());
  const ScopedVariable path("PATH", concat(program("").string(), ':', std::getenv("PATH")));
  const ScopedVariable home("PARALLEL_HOME", cache.path());
  const Outcome outcome = Process({"sh", "-c", *recipe}, folder.path()).wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(hashes_under(folder / "separated"), hashes_under(folder / "alone"));
}

TEST_F(Faults, AFileThatAppearsDuringAnExportIsKept) {
  EXPECT_EQ(run_with_fault("-n builtin", "FAULT_APPEAR_AT_RENAME", 2).exit_code, 0);
  EXPECT_THAT(names_under(folder / "separated/builtin/01"), testing::ElementsAre("bass.wav"));
  EXPECT_EQ(contents_of(folder / "separated/builtin/01/bass.wav"), "theirs");
  EXPECT_LT(
      max_difference(sum_of_files(stems_in("separated/builtin/01 (3)")), read_audio(folder / "a/01.wav")),
      1e-5);
}

TEST_F(Faults, AnExportThatFailsLeavesNoFileOrNamesThoseThatStay) {
  EXPECT_EQ(run_with_fault("-n builtin", "FAULT_FAIL_AT_RENAME", 3).exit_code, 1);
  EXPECT_THAT(names_under(folder / "separated/builtin/01"), testing::IsEmpty());
  succeed("-n builtin a/01.wav");
  // Each file takes two renames, of which the first finds its name taken.
  EXPECT_THAT(run_with_fault("-n builtin --overwrite", "FAULT_FAIL_AT_RENAME", 5).err,
              HasSubstr("these were written all the same: drums.wav, bass.wav"));
  EXPECT_EQ(names_under(folder / "separated/builtin/01").size(), 4);
}

}  // namespace
}  // namespace unbraid::test
