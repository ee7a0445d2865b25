#include "app/engine/batch/inputs.h"

#include <gmock/gmock.h>

#include "app/engine/batch/file_list.h"
#include "app/engine/export/export.h"
#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;

TEST(FindInputs, MirrorsTheTreeAndPassesOverWhatIsNotASong) {
  const TemporaryFolder root;
  const AudioBuffer audio = glide(1, 100);
  write_audio(root / "z/deep/01.WAV", audio);
  write_audio(root / "...And Justice.wav", audio);
  write_bytes(root / "broken.mp3", "not music");
  write_audio(root / "clip.mp4", audio, 44100, {AudioFormat::m4a});

  write_bytes(root / "cover.jpg", "a picture");
  write_bytes(root / "code.ts", "let x = 1;");
  write_bytes(root / "._broken.mp3", "macOS");
  write_audio(root / "dj.stem.mp4", audio, 44100, {AudioFormat::m4a});
  write_audio(root / "renamed/ours.wav", audio, 44100, kFloatWav, {{{kModelTag, {"builtin"}}}});
  output_of(
      words_of("ffmpeg -v error -f lavfi -i color=s=16x16:d=0.1 -c:v mpeg4 " + (root / "mute.mp4").string()));
#ifndef _WIN32  // MinGW makes no symbolic links
  fs::create_directory_symlink(root / "z", root / "a link");
  fs::create_directory_symlink(root.path(), root / "z/loop");
  fs::create_symlink("self.wav", root / "self.wav");
#endif

  EXPECT_THAT(find_inputs(std::vector{root.path(), root / "z/../clip.mp4"}),
              ElementsAre(Input{root / "...And Justice.wav"}, Input{root / "broken.mp3"},
                          Input{root / "clip.mp4"}, Input{root / "z/deep/01.WAV", "z/deep"}));
}

TEST(FindInputs, TakesANamedFileAsItIsAndFailsAFolderWithNoAudio) {
  const TemporaryFolder root;
  const std::vector<Input> inputs = find_inputs(std::vector{root / "missing.txt", root.path()});
  ASSERT_EQ(inputs.size(), 2);
  EXPECT_EQ(inputs[0], Input{root / "missing.txt"});
  EXPECT_THAT(inputs[1].error, testing::HasSubstr("no audio"));
}

TEST(FileList, GivesTheSamePathsHoweverItWasSaved) {
  const TemporaryFolder root;
  const fs::path first = write_bytes(root / "a/Motö r.mp3", "x");
  const fs::path second = write_bytes(root / "#1.mp3", "x");
  std::string utf16 = "\xff\xfe";
  for (const char byte : "a/Mot\xf6 r.mp3\r\n#1.mp3"s) utf16 += {byte, '\0'};
  for (const std::string& list : {
           "a/Motö r.mp3\n#1.mp3\n"s,
           "\xef\xbb\xbf"
           "a/Motö r.mp3\r\n\r\n#1.mp3"s,
           "a/Motö r.mp3\r#1.mp3\r"s,
           "a/Motö r.mp3\0#1.mp3\0"s,
           "#EXTM3U\n#EXTINF:12,A - B\na\\Mot\xf6 r.mp3\n# a comment\n#1.mp3\n"s,
           "  \"a/Motö r.mp3\" \n\t\n#1.mp3 \n"s,
           concat("file://", root.path().string(), "/a/Mot%C3%B6%20r.mp3\n", second.string()),
           utf16,
       }) {
    EXPECT_THAT(read_file_list(write_bytes(root / "list.m3u", list)), ElementsAre(first, second)) << list;
  }
}

TEST(FileList, KeepsAMissingFileSoThatItsJobFails) {
  EXPECT_THAT(parse_file_list("gone.mp3\r\n", {"music"}), ElementsAre("music/gone.mp3"));
}

TEST(FileList, RefusesWhatIsPastALimit) {
  EXPECT_THAT([] { parse_file_list(std::string(5000, 'x')); }, fails_with("not a list"));
  const std::string many = join(std::vector<std::string>(kMaxListEntries + 1, "x"), "\n");
  EXPECT_THAT([&] { parse_file_list(many); }, fails_with("limit"));
}

}  // namespace
}  // namespace unbraid::test
