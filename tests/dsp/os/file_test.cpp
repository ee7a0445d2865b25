#include <gtest/gtest.h>

#include "dsp/os/atomic_file.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid {

TEST(File, FailuresNameTheFileAndTheCause) {
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "five", "12345");
  EXPECT_THAT([&] { read_file(folder / "gone", 9); }, test::fails_with("gone", "No such file"));
  EXPECT_THAT([&] { read_file(folder.path(), 9); }, test::fails_with("is a folder"));
  EXPECT_THAT([&] { read_file(folder / "five", 4); }, test::fails_with("five", "the limit is 4"));
  EXPECT_THAT([&] { write_file_atomically(folder / "five/six", ""); },
              test::fails_with("five", "cannot create"));
}

TEST(AtomicFile, LeavesNothingUnlessCommitted) {
  const test::TemporaryFolder folder;
  AtomicFile(folder / "song.wav").draft().write(0, "half");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(AtomicFile, TwoWritersDoNotShareADraft) {
  const test::TemporaryFolder folder;
  const auto path = folder / std::string(255, 'x');
  AtomicFile first(path);
  first.draft().write(0, "first");
  write_file_atomically(path, "the second");
  EXPECT_EQ(test::contents_of(path), "the second");
  first.commit();
  EXPECT_EQ(test::contents_of(path), "first");
}

}  // namespace unbraid
