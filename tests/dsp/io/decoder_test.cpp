#include "dsp/io/decoder.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cmath>

#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Frame kOffGridFrames = 50'021;

struct InputKind {
  std::string file;
  std::string options;
  int rate = 44100;
  SampleDepth depth = SampleDepth::int24;
};

class EveryInputKind : public testing::TestWithParam<InputKind> {};

TEST_P(EveryInputKind, DecodesToItsExactLengthWithNoLag) {
  const TemporaryFolder folder;
  const InputKind& kind = GetParam();
  const AudioBuffer song = glide(2, kOffGridFrames, kind.rate);
  const DecodedAudio decoded =
      decode_audio(encode_with_ffmpeg(folder / kind.file, song, kind.rate, kind.options));
  EXPECT_EQ(decoded.audio->shape(), (AudioShape{kind.rate, 2, kOffGridFrames}));
  EXPECT_EQ(decoded.format.depth, kind.depth);
  EXPECT_EQ(decoded.format.has_video, kind.file.starts_with("video"));
  EXPECT_THAT(decoded.notices, IsEmpty());
  EXPECT_EQ(lag_of(decoded.audio->read_all(), song), 0);
  EXPECT_GT(agreement_db(song, decoded.audio->read_all()), 20);
}

const std::string kWithPicture = "-f lavfi -i color=s=32x32:d=3 -c:v mpeg4";

INSTANTIATE_TEST_SUITE_P(
    Decoder, EveryInputKind,
    testing::Values(InputKind{"low.wav", "", 8000, SampleDepth::int16},
                    InputKind{"high.wav", "-c:a pcm_s24le", 384000},
                    InputKind{"rf64.wav", "-rf64 always -c:a pcm_f32le", 44100, SampleDepth::float32},
                    InputKind{"pcm.aiff", "", 48000, SampleDepth::int16}, InputKind{"deep.flac", "", 96000},
                    InputKind{"lame.mp3", ""}, InputKind{"aac.m4a", ""},
                    InputKind{"alac.m4a", "-c:a alac -sample_fmt s16p", 44100, SampleDepth::int16},
                    InputKind{"vorbis.ogg", ""}, InputKind{"opus.opus", "", 48000},
                    InputKind{"wavpack.wv", "-sample_fmt s16p", 44100, SampleDepth::int16},
                    InputKind{"video_aac.mp4", kWithPicture + " -b:a 256k", 48000},
                    InputKind{"video_flac.mkv", kWithPicture + " -c:a flac"},
                    InputKind{"mp3_named_as.wav", "-f mp3"}, InputKind{"flac_named_as.mp3", "-f flac"}),
    [](const auto& test) { return fs::path(test.param.file).stem().string(); });

TEST(Decoder, KeepsTheEndOfVorbisThatFitsOnePage) {
  const TemporaryFolder folder;
  EXPECT_EQ(read_audio(encode_with_ffmpeg(folder / "a.ogg", glide(2, 9001))).frames(), 9001);
}

TEST(Decoder, DecodesWma) {
  const TemporaryFolder folder;
  const AudioBuffer song = glide(2, kOffGridFrames);
  const AudioBuffer decoded = read_audio(encode_with_ffmpeg(folder / "a.wma", song));
  EXPECT_NEAR(decoded.frames(), kOffGridFrames, 2048);  // WMA does not record a length to the sample
  EXPECT_NEAR(peak(decoded), peak(song), 0.1);
}

TEST(Decoder, KeepsAllOfAVariableRateMp3WithNoHeader) {
  const TemporaryFolder folder;
  AudioBuffer song(2, 4 * 44100);
  copy(noise(2, 44100), song.view().frame_range(0, 44100));  // so the first frames suggest a shorter file
  const DecodedAudio decoded =
      decode_audio(encode_with_ffmpeg(folder / "a.mp3", song, 44100, "-q:a 0 -write_xing 0"));
  EXPECT_GE(decoded.audio->shape().frames, song.frames());
  EXPECT_THAT(decoded.notices, IsEmpty());
}

TEST(Decoder, KeepsTheCentreOfSurroundSound) {
  const TemporaryFolder folder;
  for (const int channels : {3, 6, 8}) {
    AudioBuffer surround(channels, 5000);
    const AudioBuffer singer = glide(1, 5000);
    copy(singer, surround.view().channel_range(2, 1));
    const std::string options = channels == 3 ? "-af channelmap=channel_layout=3.0" : "";
    const DecodedAudio decoded =
        decode_audio(encode_with_ffmpeg(folder / "a.flac", surround, 48000, options));
    AudioBuffer expected(2, 5000);
    for (const int side : {0, 1}) add(singer, expected.view().channel_range(side, 1), std::sqrt(0.5F));
    EXPECT_GT(agreement_db(expected, decoded.audio->read_all()), 100) << channels;
    EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr(concat(channels, " channels were mixed down"))));
  }
}

TEST(Decoder, TurnsWhatIsNotFiniteToZero) {
  const TemporaryFolder folder;
  AudioBuffer clean = glide(2, 1000);
  AudioBuffer broken(clean);
  broken[0][10] = NAN;
  broken[1][999] = -INFINITY;
  clean[0][10] = clean[1][999] = 0;
  const DecodedAudio decoded = decode_audio(write_audio(folder / "a.wav", broken));
  EXPECT_EQ(max_difference(decoded.audio->read_all(), clean), 0);
  EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("not finite became zero: 2")));
}

TEST(Decoder, GivesWhatThereIsOfACutOffFileWithAWarning) {
  const TemporaryFolder folder;
  const AudioBuffer song = glide(2, 6 * 44100);
  for (const AudioFormat format :
       {AudioFormat::wav, AudioFormat::aiff, AudioFormat::flac, AudioFormat::mp3, AudioFormat::ogg}) {
    SCOPED_TRACE(name_of(format));
    const fs::path file =
        write_audio(folder / name_of(format), song, 44100, {.format = format, .mp3_preset = 7});
    fs::resize_file(file, fs::file_size(file) * 2 / 3);
    const DecodedAudio decoded = decode_audio(file);
    EXPECT_NEAR(decoded.audio->shape().seconds(), 3.5, 1);
    EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("cut off")));
    EXPECT_EQ(lag_of(decoded.audio->read_all(), song), 0);
  }
}

TEST(Decoder, KeepsTimeAcrossDamage) {
  const TemporaryFolder folder;
  const AudioBuffer song = glide(2, 3 * 44100);
  for (const AudioFormat format : {AudioFormat::m4a, AudioFormat::flac}) {
    SCOPED_TRACE(name_of(format));
    std::string bytes = contents_of(write_audio(folder / "whole", song, 44100, {format}));
    bytes.replace(bytes.size() / 3, 3000, 3000, '\xa5');
    const DecodedAudio decoded = decode_audio(write_bytes(folder / "damaged", bytes));
    ASSERT_EQ(decoded.audio->shape().frames, song.frames());
    // FFmpeg 7 drops a FLAC file's bad frames without a word, so there they show as a hole.
    const char* const other_wording = format == AudioFormat::flac ? "a hole in the sound" : "damaged";
    EXPECT_THAT(decoded.notices, ElementsAre(testing::AnyOf(HasSubstr("damaged"), HasSubstr(other_wording))));
    const AudioBuffer audio = decoded.audio->read_all();
    EXPECT_GT(agreement_db(song.view().frame_range(88200, 22050), audio.view().frame_range(88200, 22050)),
              20);
  }
}

TEST(Decoder, FollowsAChangeOfRateAndChannels) {
  const TemporaryFolder folder;
  const std::string first = contents_of(encode_with_ffmpeg(folder / "a.aac", glide(2, 44100)));
  const std::string second = contents_of(encode_with_ffmpeg(folder / "b.aac", glide(1, 22050, 22050), 22050));
  const AudioShape shape = decode_audio(write_bytes(folder / "joined.aac", first + second)).audio->shape();
  EXPECT_EQ(shape.rate, 44100);
  EXPECT_EQ(shape.channels, 2);
  EXPECT_NEAR(shape.seconds(), 2.1, 0.1);
}

TEST(Decoder, NamesTheFileAndTheCause) {
  const TemporaryFolder folder;
  const auto decoding = [](const fs::path& file) { return [file] { decode_audio(file); }; };
  EXPECT_THAT(decoding(folder / "missing.mp3"), fails_with("missing.mp3", "No such file"));
  EXPECT_THAT(decoding(write_bytes(folder / "empty.mp3", "")), fails_with("empty.mp3", "is empty"));
  EXPECT_THAT(decoding(write_bytes(folder / "text.mp3", "not music\n")), fails_with("text.mp3", "audio"));
  EXPECT_THAT(decoding(write_audio(folder / "none.wav", AudioBuffer(2, 0))),
              fails_with("none.wav", "no samples"));
  EXPECT_THAT(decoding(folder.path()), fails_with("is a folder"));
#ifndef _WIN32  // whose pipes are not in folders
  ASSERT_EQ(mkfifo((folder / "pipe.wav").c_str(), 0600), 0);
  EXPECT_THAT(decoding(folder / "pipe.wav"), fails_with("pipe.wav", "not a regular file"));
#endif
}

TEST(Decoder, RefusesWhatIsPastALimitFromItsHeader) {
  const TemporaryFolder folder;
  const auto probing = [](const fs::path& file) { return [file] { probe_audio(file); }; };
  EXPECT_THAT(probing(write_audio(folder / "slow.wav", glide(1, 100), 7999)), fails_with("7999 Hz", "8000"));
  EXPECT_THAT(probing(write_audio(folder / "fast.wav", glide(1, 100), 384001)),
              fails_with("384001 Hz", "384000"));
  EXPECT_THAT(probing(encode_with_ffmpeg(folder / "wide.wav", glide(9, 100))),
              fails_with("9 channels", "limit is 8"));
  std::string flac = contents_of(write_audio(folder / "a.flac", glide(1, 100), 8000, {AudioFormat::flac}));
  flac[22] = '\x7f';  // the top of the frame count
  EXPECT_THAT(probing(write_bytes(folder / "long.flac", flac)), fails_with("24 hours"));
}

TEST(Decoder, FollowsNoPlaylistToAnotherFile) {
  const TemporaryFolder folder;
  const fs::path other = write_audio(folder / "other.mp3", glide(2, 20000), 44100, {AudioFormat::mp3});
  for (const std::string& list :
       {std::string("ffconcat version 1.0\nfile other.mp3\n"),
        concat("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n", other.string(), "\n#EXT-X-ENDLIST\n")}) {
    EXPECT_THAT([&] { decode_audio(write_bytes(folder / "song.mp3", list)); },
                fails_with("song.mp3", "audio"));
  }
}

TEST(Decoder, StopsWhenAsked) {
  const TemporaryFolder folder;
  const fs::path file = write_audio(folder / "a.wav", glide(2, 50000));
  const std::stop_source stop;
  const DecodeOptions options{stop.get_token(), [&](double) { stop.request_stop(); }};
  EXPECT_THAT([&] { decode_audio(file, options); }, fails_with("cancelled"));
}

TEST(GrowingAudio, CanBeReadBeforeTheFileHasBeenDecoded) {
  const TemporaryFolder folder;
  const AudioBuffer audio = glide(2, 400'000);
  AudioBuffer early;
  double expected_seconds = 0;
  DecodeOptions options;
  options.on_audio = [&](const std::shared_ptr<AudioSource>& so_far, double seconds) {
    early = so_far->read_all();
    expected_seconds = seconds;
  };
  decode_audio(write_audio(folder / "long.wav", audio), options);
  ASSERT_GT(early.frames(), 0);
  EXPECT_LT(early.frames(), audio.frames() / 2);
  EXPECT_EQ(max_difference(early, audio.view().frame_range(0, early.frames())), 0);
  EXPECT_NEAR(expected_seconds, 400'000 / 44100.0, 1e-3);
}

}  // namespace
}  // namespace unbraid::test
