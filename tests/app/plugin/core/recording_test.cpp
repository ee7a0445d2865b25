#include "app/plugin/core/recording.h"

#include <gtest/gtest.h>

#include "dsp/base/text.h"
#include "tests/support/files.h"

namespace unbraid::plugin {
namespace {

TEST(Recording, SurvivesAnotherOnAFileSystemWithPoorLocks) {
  for (const char* fault : {"FAULT_NFS", "FAULT_NO_LOCKS"}) {
    SCOPED_TRACE(fault);
    const test::ScopedVariable file_system(fault, "1");
    Recording first({});
    first.append(AudioBuffer(2, 100));
    const Recording second({});
    first.keep();
    EXPECT_EQ(Recording(first.id(), {}).frames(), 100);
  }
}

TEST(Recording, RemovesTheDraftOfACrashEvenOnNfs) {
  const test::ScopedVariable file_system("FAULT_NFS", "1");
  const std::filesystem::path left = captures_folder() / ".unbraid-0-0.part";
  write_file_atomically(left, "half");
  const Recording recording({});
  EXPECT_FALSE(exists(left));
}

TEST(Recording, HasItsNameOnTheDiskOnceItIsKept) {
  const test::TemporaryFolder folder;
  Recording recording({});
  const test::ScopedVariable trace("FAULT_TRACE", (folder / "trace").string());
  recording.keep();
  EXPECT_EQ(test::contents_of(folder / "trace"),
            concat("rename ", (captures_folder() / recording.id()).string(), ".capture\nsync ",
                   canonical(captures_folder()).string(), "\n"));
}

}  // namespace
}  // namespace unbraid::plugin
