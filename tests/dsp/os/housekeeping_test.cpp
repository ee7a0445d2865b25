#include "dsp/os/housekeeping.h"

#include <gmock/gmock.h>

#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/note.h"
#include "dsp/os/user_folders.h"
#include "dsp/os/work_folder.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

TEST(Housekeeping, ACacheStaysNearItsLimit) {
  const TemporaryFolder folder;
  for (int entry = 0; entry < 300; ++entry) {
    prune_cache(folder.path(), 64);
    write_note(folder / concat(entry), "text");
  }
  EXPECT_THAT(entries_of(folder.path()).size(), testing::AllOf(testing::Ge(48), testing::Le(64 + 5)));
}

TEST(WorkFolder, RemovesWhatKilledProcessesLeftAndNothingInUse) {
  const std::filesystem::path cache = cache_folder();
  const WorkFolder in_use;
  write_file_atomically(in_use.path() / "a.wav", "audio");
  for (const char* left : {"unbraid-work-1/a.wav", "unbraid-work-1.lock"}) {
    write_file_atomically(cache / left, "");
  }
  const std::filesystem::path gone = WorkFolder().path();
  EXPECT_FALSE(exists(gone));
  EXPECT_EQ(entries_of(cache, "unbraid-work-").size(), 2) << "the one in use, and its lock";
  EXPECT_TRUE(exists(in_use.path() / "a.wav"));
}

#ifdef __linux__  // the only system that it ran on
TEST(WorkFolder, RemovesWhatTheFirstReleaseLeft) {
  const std::filesystem::path left = cache_folder() / "decoding-2";
  write_file_atomically(left / "a.wav", "");
  std::filesystem::last_write_time(left,
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
  const WorkFolder next;
  EXPECT_FALSE(exists(left));
}
#endif

}  // namespace
}  // namespace unbraid::test
