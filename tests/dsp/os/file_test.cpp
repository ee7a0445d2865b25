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

TEST(AtomicFile, KeepsThePermissionsOfWhatItReplaces) {
  using std::filesystem::perms;
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "private", "first");
  std::filesystem::permissions(folder / "private", perms::owner_read | perms::owner_write);
  write_file_atomically(folder / "private", "second");
  EXPECT_EQ(std::filesystem::status(folder / "private").permissions(),
            perms::owner_read | perms::owner_write);
}

TEST(AtomicFile, PassesOverADraftThatItCannotOpen) {
  const test::TemporaryFolder folder;
  const std::filesystem::path draft = AtomicFile(folder / "song.wav").draft().path();
  std::filesystem::create_directory(draft);  // which not even root can write to
  write_file_atomically(folder / "song.wav", "whole");
  EXPECT_EQ(test::contents_of(folder / "song.wav"), "whole");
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
