#include "app/plugin/core/command_line.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/user_folders.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

TEST(DecodedFile, IsTheDecodersOwnAudioAndLeavesNoFolder) {
  const TemporaryFolder folder;
  const auto mp3 = write_audio(folder / "a.mp3", glide(2, 9001), 44100, {AudioFormat::mp3});
  write_bytes(cache_folder() / "unbraid-work-1/decoded.wav", "left by a crash");
  {
    const plugin::DecodedFile decoded(mp3, {});
    EXPECT_EQ(max_difference(read_audio(decoded.wav()), read_audio(mp3)), 0);
    EXPECT_EQ(read_tags(decoded.wav()).text("UNBRAID_MODEL"), "") << "nothing was separated";
  }
  const auto playlist = write_bytes(folder / "list.m3u", "a.mp3\n");
  EXPECT_THAT([&] { const plugin::DecodedFile refused(playlist, {}); }, fails_with("list.m3u", "not audio"));
  EXPECT_THAT(entries_of(cache_folder()), testing::IsEmpty());
}

}  // namespace
}  // namespace unbraid::test
