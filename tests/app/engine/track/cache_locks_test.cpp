#include <gtest/gtest.h>

#include <optional>

#include "app/engine/track/stem_cache.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

TEST(StemCacheLocks, AnEntryStaysUntilItsLastUserCloses) {
  const test::TemporaryFolder folder;
  const StemCache cache(folder.path(), 1000);
  std::optional<File> first = cache.open("song", 100);
  std::optional<File> second = cache.open("song", 100);
  first.reset();
  cache.shrink_to(0);
  EXPECT_EQ(cache.bytes_used(), 100);
  second.reset();
  cache.shrink_to(0);
  EXPECT_EQ(cache.bytes_used(), 0);
}

TEST(StemCacheLocks, OnNfsOnlyAClosedEntryIsEvicted) {
  const test::ScopedVariable file_system("FAULT_NFS", "1");
  const test::TemporaryFolder folder;
  const StemCache cache(folder.path(), 1000);
  const File open = cache.open("open", 100);
  cache.open("closed", 10);
  cache.shrink_to(0);
  EXPECT_EQ(cache.bytes_used(), 100);
}

TEST(StemCacheLocks, WithoutLocksAFullCacheKeepsWhatItHas) {
  const test::ScopedVariable file_system("FAULT_NO_LOCKS", "1");
  const test::TemporaryFolder folder;
  const StemCache cache(folder.path(), 150);
  const File first = cache.open("first", 100);
  EXPECT_EQ(cache.open("second", 100).size(), 100);
  EXPECT_TRUE(first.is_at_its_path());
  EXPECT_EQ(cache.bytes_used(), 100);
}

TEST(StemCacheLocks, AnEntryThatStaysLockedIsReplacedByAScratchFile) {
  const test::TemporaryFolder folder;
  const StemCache cache(folder.path(), 1000);
  File other = File::open_to_write(cache.open("song", 100).path());
  other.lock();
  const File entry = cache.open("song", 100);
  EXPECT_EQ(entry.size(), 100);
  EXPECT_NE(entry.path(), other.path());
}

}  // namespace
}  // namespace unbraid
