// File systems that lack what a local Linux one has, as the fault shim imitates them.

#include <gtest/gtest.h>

#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

void expect_a_commit_that_never_replaces() {
  const test::TemporaryFolder folder;
  AtomicFile file(folder / "drums.wav");
  file.draft().write(0, "ours");
  write_file_atomically(folder / "drums.wav", "theirs");
  EXPECT_FALSE(file.commit_new());
  file.set_destination(folder / "drums (2).wav");
  EXPECT_TRUE(file.commit_new());
  EXPECT_EQ(test::contents_of(folder / "drums.wav"), "theirs");
  EXPECT_EQ(test::contents_of(folder / "drums (2).wav"), "ours");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(PoorFileSystem, CommitsWithoutAnExclusiveRename) {
  const test::ScopedVariable nfs("FAULT_NFS", "1");
  expect_a_commit_that_never_replaces();
}

TEST(PoorFileSystem, CommitsWithoutHardLinksEither) {
  const test::ScopedVariable nfs("FAULT_NFS", "1");
  const test::ScopedVariable links("FAULT_NO_LINKS", "1");
  expect_a_commit_that_never_replaces();
}

TEST(PoorFileSystem, WithoutLocksWritersKeepApartAndNothingIsRemoved) {
  const test::ScopedVariable locks("FAULT_NO_LOCKS", "1");
  const test::TemporaryFolder folder;
  AtomicFile first(folder / "song.wav");
  first.draft().write(0, "first");
  EXPECT_EQ(File::open_existing(first.draft().path()).lock(), Lock::unsupported);
  EXPECT_FALSE(remove_unless_locked(first.draft().path()));
  write_file_atomically(folder / "song.wav", "the second");
  first.commit();
  EXPECT_EQ(test::contents_of(folder / "song.wav"), "first");
}

TEST(LinuxFileSystem, TakesAnyName) {
  EXPECT_FALSE(needs_portable_names("/proc/not/made/yet"));
}

}  // namespace
}  // namespace unbraid
