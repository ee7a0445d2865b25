#include <gtest/gtest.h>

#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"
#include "dsp/os/note.h"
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

TEST(File, NamesAreUtf8) {
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "Motörhead 曲 🎸.wav", "");
  const std::filesystem::path listed = std::filesystem::directory_iterator(folder.path())->path().filename();
  EXPECT_EQ(listed.string(), "Motörhead 曲 🎸.wav");
  EXPECT_TRUE(listed.u16string() == u"Motörhead 曲 🎸.wav");
}

TEST(File, MayHaveAPathOfMoreThan260Characters) {
  const test::TemporaryFolder folder;
  const std::string name(200, 'x');
  write_file_atomically(folder / name / name / name, "deep");
  EXPECT_EQ(test::contents_of(folder / name / name / name), "deep");
}

TEST(File, IsAddressedPast4GiB) {
  constexpr std::int64_t kFar = std::int64_t{5} << 30;
  File file = File::scratch();
  file.resize(kFar);
  file.write(kFar, "end");
  std::string text(4, ' ');
  file.read(kFar - 1, std::as_writable_bytes(std::span(text)));
  EXPECT_EQ(text, std::string("\0end", 4));
  EXPECT_THAT([&] { file.read(kFar, std::as_writable_bytes(std::span(text))); }, test::fails_with("cut off"));
}

TEST(File, AnExclusiveLockHoldsOffLocksButNotReaders) {
  const test::TemporaryFolder folder;
  File holder = File::open_to_write(folder / "claim");
  EXPECT_EQ(holder.try_lock(), Lock::taken);
  holder.write(0, "mine");
  EXPECT_EQ(File::open_existing(folder / "claim").try_lock(), Lock::busy);
  EXPECT_EQ(File::open_existing(folder / "claim").try_lock_shared(), Lock::busy);
  EXPECT_EQ(test::contents_of(folder / "claim"), "mine");
}

TEST(File, IsRemovedOnlyOnceEverySharedLockHasEnded) {
  const test::TemporaryFolder folder;
  std::optional<File> first = File::open_to_write(folder / "entry");
  std::optional<File> second = File::open_to_write(folder / "entry");
  EXPECT_EQ(first->try_lock_shared(), Lock::taken);
  EXPECT_EQ(second->try_lock_shared(), Lock::taken);
  first.reset();
  EXPECT_FALSE(remove_unless_locked(folder / "entry"));
  second.reset();
  EXPECT_TRUE(remove_unless_locked(folder / "entry"));
  EXPECT_FALSE(remove_unless_locked(folder / "entry"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Folder, IsNewOnlyOnce) {
  const test::TemporaryFolder folder;
  EXPECT_TRUE(create_new_folder(folder / "stems/song/"));
  EXPECT_FALSE(create_new_folder(folder / "stems/song"));
  write_file_atomically(folder / "file", "");
  EXPECT_FALSE(create_new_folder(folder / "file"));
}

TEST(FileStatus, TellsFilesAndTheirRevisionsApart) {
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "a/song", "one");
  const auto revision = file_revision(folder / "a/song");
  EXPECT_EQ(file_id(folder / "a/song"), file_id(folder / "a/../a/song"));
  EXPECT_NE(file_id(folder / "a/song"), file_id(folder / "a"));
  EXPECT_EQ(file_revision(folder / "a/song"), revision);
  write_file_atomically(folder / "a/song", "two");
  EXPECT_NE(file_revision(folder / "a/song"), revision);
  EXPECT_EQ(nearest_existing(folder / "a/b/c"), folder / "a");
  EXPECT_NO_THROW(check_writable_folder(folder / "a/b/c"));
  EXPECT_THAT([&] { check_writable_folder(folder / "a/song/b"); }, test::fails_with("cannot write there"));
}

TEST(Note, KeepsItsFirstText) {
  const test::TemporaryFolder folder;
  EXPECT_EQ(read_note(folder / "notes/one"), std::nullopt);
  write_note(folder / "notes/one", "first 曲");
  write_note(folder / "notes/one", "second");
  EXPECT_EQ(read_note(folder / "notes/one"), "first 曲");
}

}  // namespace unbraid
