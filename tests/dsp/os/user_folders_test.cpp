#include "dsp/os/user_folders.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace unbraid {

TEST(UserFolders, FollowAnAbsoluteVariable) {
  const test::TemporaryFolder folder;
  const test::ScopedVariable cache("XDG_CACHE_HOME", (folder / "曲").string());
  EXPECT_EQ(cache_folder(), folder / "曲" / "unbraid");
}

TEST(UserFolders, AreOtherwiseWhereTheSystemExpects) {
  const test::ScopedVariable cache("XDG_CACHE_HOME", "relative");
  const test::ScopedVariable data("XDG_DATA_HOME", std::nullopt);
#if defined(_WIN32)
  EXPECT_EQ(cache_folder(), home_folder() / "AppData/Local/Unbraid/cache");
  EXPECT_EQ(data_folder(), home_folder() / "AppData/Local/Unbraid/data");
#elif defined(__APPLE__)
  EXPECT_EQ(cache_folder(), home_folder() / "Library/Caches/Unbraid");
  EXPECT_EQ(data_folder(), home_folder() / "Library/Application Support/Unbraid");
#else
  EXPECT_EQ(cache_folder(), home_folder() / ".cache/unbraid");
  EXPECT_EQ(data_folder(), home_folder() / ".local/share/unbraid");
#endif
}

}  // namespace unbraid
