#include "dsp/os/atomic_file.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace unbraid {

TEST(AtomicFile, LeavesNothingUnlessCommitted) {
  const test::TemporaryFolder folder;
  AtomicFile(folder / "song.wav").draft().write(0, "half");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

#ifndef _WIN32
TEST(AtomicFile, KeepsThePermissionsOfWhatItReplaces) {
  using std::filesystem::perms;
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "private", "first");
  std::filesystem::permissions(folder / "private", perms::owner_read | perms::owner_write);
  write_file_atomically(folder / "private", "second");
  EXPECT_EQ(std::filesystem::status(folder / "private").permissions(),
            perms::owner_read | perms::owner_write);
}
#endif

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

TEST(AtomicFile, StaysOpenUnderItsNewName) {
  const test::TemporaryFolder folder;
  AtomicFile file(folder / "capture");
  file.commit();
  file.draft().write(0, "later");
  EXPECT_EQ(test::contents_of(folder / "capture"), "later");
}

TEST(AtomicFile, LeavesAFileThatAppearedAndTakesAnotherName) {
  const test::TemporaryFolder folder;
  AtomicFile file(folder / "song/drums.wav");
  file.draft().write(0, "ours");
  write_file_atomically(folder / "song/drums.wav", "theirs");
  EXPECT_FALSE(file.commit_new());
  file.set_destination(folder / "song (2)/drums.wav");
  EXPECT_TRUE(file.commit_new());
  EXPECT_EQ(test::contents_of(folder / "song/drums.wav"), "theirs");
  EXPECT_EQ(test::contents_of(folder / "song (2)/drums.wav"), "ours");
}

TEST(AtomicFile, DoesNotTakeAFoldersName) {
  const test::TemporaryFolder folder;
  create_folders(folder / "drums.wav");
  EXPECT_FALSE(AtomicFile(folder / "drums.wav").commit_new());
}

TEST(AtomicFile, CanBeWithdrawnWhileAnotherWriterHasItsOldDraftsName) {
  const test::TemporaryFolder folder;
  AtomicFile first(folder / "drums.wav");
  first.draft().write(0, "first");
  ASSERT_TRUE(first.commit_new());
  AtomicFile second(folder / "drums.wav");
  second.draft().write(0, "second");
  EXPECT_TRUE(first.withdraw());
  EXPECT_TRUE(second.commit_new());
  first.set_destination(folder / "drums (2).wav");
  EXPECT_TRUE(first.commit_new());
  EXPECT_EQ(test::contents_of(folder / "drums.wav"), "second");
  EXPECT_EQ(test::contents_of(folder / "drums (2).wav"), "first");
}

TEST(AtomicFile, IsWithdrawnWhenNothingHasItsOldName) {
  const test::TemporaryFolder folder;
  AtomicFile file(folder / "drums.wav");
  ASSERT_TRUE(file.commit_new());
  EXPECT_TRUE(file.withdraw());
  EXPECT_FALSE(std::filesystem::exists(folder / "drums.wav"));
}

TEST(AtomicFile, NeverWithdrawsAnotherFile) {
  const test::TemporaryFolder folder;
  {
    AtomicFile file(folder / "drums.wav");
    file.commit();
    std::filesystem::rename(folder / "drums.wav", folder / "moved.wav");
    write_file_atomically(folder / "drums.wav", "theirs");
    EXPECT_FALSE(file.withdraw());
  }
  EXPECT_EQ(test::contents_of(folder / "drums.wav"), "theirs");
}

}  // namespace unbraid
