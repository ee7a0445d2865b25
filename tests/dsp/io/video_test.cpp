#include "dsp/io/audio_writer.h"
#include "tests/support/audio_files.h"
#include "tests/support/clicks.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

/// Decodes a video's sound, and writes it back beside the picture.
fs::path remade(const fs::path& video, std::optional<AudioFormat> lossless = {},
                SampleDepth depth = SampleDepth::int24) {
  const DecodedAudio decoded = decode_audio(video);
  const VideoContainer container = video_container_for(video, decoded.format, lossless);
  File file = File::open_to_write(video.parent_path() / ("out." + container.extension));
  const auto writer =
      open_writer(file, {.encoding = {container.audio, depth},
                         .shape = decoded.audio->shape(),
                         .picture = PictureSource{video, container, 0, decoded.format.start_seconds}});
  writer->write(decoded.audio->read_all());
  writer->finish();
  return file.path();
}

struct VideoKind {
  std::string file;
  std::string options;
  std::string output;  // its extension
};

class EveryVideoKind : public testing::TestWithParam<VideoKind> {};

TEST_P(EveryVideoKind, StaysInStep) {
  const TemporaryFolder folder;
  const VideoKind& kind = GetParam();
  const fs::path output =
      remade(encode_with_ffmpeg(folder / kind.file, clicks(48000), 48000, kFlashes + kind.options));
  EXPECT_EQ(output.extension(), kind.output);
  const std::vector<double> flashes = flashes_in_video(output);
  EXPECT_EQ(flashes.size(), 4);
  EXPECT_THAT(clicks_in_video(output), are_near(flashes, 0.01));
}

INSTANTIATE_TEST_SUITE_P(
    Video, EveryVideoKind,
    testing::Values(VideoKind{"hole.mkv", kH264 + "-c:a flac -af aselect='not(between(t,1.7,2.2))'", ".mkv"},
                    VideoKind{"late.mp4", kH264 + "-af atrim=start=0.3", ".mp4"},
                    VideoKind{"fragmented.mp4", kH264 + "-movflags frag_keyframe+empty_moov", ".mp4"},
                    VideoKind{"windows.wmv", "-c:v wmv2 -c:a wmav2", ".mkv"},
                    VideoKind{"aac.mkv", kH264 + "-c:a aac -avoid_negative_ts disabled", ".mkv"},
                    VideoKind{"browser.webm", kH264 + "-c:a libopus -f matroska", ".mkv"},
                    VideoKind{"vp8.webm", "-c:v libvpx -c:a libvorbis", ".webm"},
                    VideoKind{"phone.3gp", "-c:v h263 -c:a aac", ".mov"},
                    VideoKind{"prores.mov", "-c:v prores -c:a pcm_s16le", ".mov"},
                    VideoKind{"broadcast.ts", kH264 + "-c:a aac -output_ts_offset 95440", ".mkv"},
                    VideoKind{"dvd.mpg", "-c:v mpeg2video -bf 2 -c:a mp2", ".mkv"},
                    VideoKind{"flash.flv", kH264 + "-c:a aac", ".mkv"},
                    VideoKind{"old.avi", "-c:v mpeg4 -c:a pcm_s16le", ".mkv"},
                    VideoKind{"theora.ogv", "-c:v libtheora -g 1", ".mkv"},
                    VideoKind{"studio.mxf", "-c:v mpeg2video", ".mkv"}),
    [](const auto& test) { return fs::path(test.param.file).stem().string(); });

TEST(Video, StaysInStepWhenTheClockStartsAgain) {
  const TemporaryFolder folder;
  const auto part = [&](const std::string& options) {
    return contents_of(
        encode_with_ffmpeg(folder / "a.ts", clicks(48000), 48000, kFlashes + kH264 + "-c:a aac " + options));
  };
  const std::string first = part("");
  for (const std::string& second : {first, part("-mpegts_start_pid 400 -tables_version 1")}) {
    const fs::path output = remade(write_bytes(folder / "joined.ts", first + second));
    const std::vector<double> flashes = flashes_in_video(output);
    EXPECT_EQ(flashes.size(), 8);
    EXPECT_THAT(clicks_in_video(output), are_near(flashes, 0.01));
  }
}

TEST(Video, KeepsTheContainersAspect) {
  const TemporaryFolder folder;
  const fs::path square = encode_with_ffmpeg(folder / "a.mp4", clicks(), 44100, kFlashes + kH264);
  const fs::path wide = encode_with_ffmpeg(folder / "b.mp4", clicks(), 44100,
                                           "-i " + square.string() + " -map 1 -c copy -aspect 16:9");
  EXPECT_EQ(ffprobe(remade(wide), "stream=display_aspect_ratio").at(0), "16:9");
}

TEST(Video, TakesLosslessAudio) {
  const TemporaryFolder folder;
  const auto expect_codec = [&](const fs::path& video, AudioFormat format, SampleDepth depth,
                                const char* codec) {
    const fs::path output = remade(video, format, depth);
    EXPECT_EQ(ffprobe(output, "stream=codec_name").at(1), codec);
    EXPECT_EQ(max_difference(read_audio(output), read_audio(video)), 0) << codec;
  };
  const auto video = [&](const std::string& name, const std::string& codec) {
    return encode_with_ffmpeg(folder / name, clicks(), 44100, kFlashes + "-c:v mpeg4 -c:a " + codec);
  };
  expect_codec(video("a.mp4", "alac -sample_fmt s16p"), AudioFormat::wav, SampleDepth::int16, "alac");
  const fs::path matroska = video("a.mkv", "pcm_s16le");
  expect_codec(matroska, AudioFormat::flac, SampleDepth::int24, "flac");
  expect_codec(matroska, AudioFormat::wav, SampleDepth::float32, "pcm_f32le");
  expect_codec(video("a.mov", "pcm_s24le"), AudioFormat::aiff, SampleDepth::int24, "pcm_s24le");
}

TEST(Video, AHashTellsPicturesApart) {
  const TemporaryFolder folder;
  const fs::path video = encode_with_ffmpeg(folder / "a.mp4", clicks(), 44100, kFlashes + kH264);
  const fs::path other =
      encode_with_ffmpeg(folder / "b.mp4", clicks(), 44100, kFlashes + kH264 + "-vf negate");
  EXPECT_EQ(picture_hash(remade(video)).packets, picture_hash(video).packets);
  EXPECT_NE(picture_hash(other).packets, picture_hash(video).packets);
}

}  // namespace
}  // namespace unbraid::test
