// Counts the system calls of a queue, by standing in for glibc's `stat`.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>

#include "app/engine/queue/batch_queue.h"
#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/gain_model.h"

namespace {
std::atomic<int> stat_calls = 0;
}

extern "C" int stat(const char* file, struct stat* buf) noexcept {
  ++stat_calls;
  return fstatat(AT_FDCWD, file, buf, 0);
}

namespace unbraid::test {
namespace {

int stat_calls_for_a_queue_of(int count) {
  const TemporaryFolder folder;
  ThreadPool pool(1);
  const auto network =
      std::make_shared<GainNetwork>(std::vector<std::string>{"a", "b"}, std::vector{0.5F, 0.5F});
  for (int song = 0; song < count; ++song) write_audio(folder / concat("in/", song, ".wav"), glide(1, 10));
  BatchQueue queue(folder / "queue.json", pool,
                   [&](const std::string& name) { return model_of(name, network); });
  queue.set_settings({"gains", {.folder = folder / "out", .overwrite = true, .output = {.stems = {"a"}}}});
  queue.add({folder / "in"});
  const int before = stat_calls;
  queue.start();
  EXPECT_TRUE(eventually([&] { return !queue.status().running; }));
  EXPECT_EQ(std::ranges::count(queue.status().items, QueueItem::State::done, &QueueItem::state), count);
  return stat_calls - before;
}

TEST(QueueGrowth, WorkForEachFileDoesNotGrowWithTheQueue) {
  const int few = stat_calls_for_a_queue_of(10);
  ASSERT_GT(few, 0);
  EXPECT_LT(stat_calls_for_a_queue_of(80), 9 * few);
}

}  // namespace
}  // namespace unbraid::test
