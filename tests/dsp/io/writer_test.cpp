#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/io/audio_writer.h"
#include "dsp/io/quantise.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

Tags dj_tags() {
  return {{{"TITLE", {"Motörhead 曲"}},
           {"ARTIST", {"A \"B\" <C>"}},
           {"ALBUM", {"Album"}},
           {"DATE", {"1999"}},
           {"GENRE", {"House"}},
           {"TRACKNUMBER", {"3"}},
           {"BPM", {"127.5"}},
           {"INITIALKEY", {"8A"}},
           {"COMMENT", {"peak time"}},
           {"LYRICS", {"la la\nla"}},
           {"UNBRAID_MODEL", {"builtin"}}},
          tiny_cover()};
}

class EveryFormat : public testing::TestWithParam<AudioFormat> {
 protected:
  const Encoding encoding{.format = GetParam(), .mp3_preset = 7};
  const int rate = nearest_rate(GetParam(), 44100);
  const TemporaryFolder folder;
  const fs::path file = folder / ("a." + std::string(extension_of(GetParam())));
};

TEST_P(EveryFormat, KeepsTheLengthAndTheTiming) {
  for (const Frame frames : {1, 47, 1023, 1024, 1152, 1153, 2300, 9001, 60'001}) {
    const AudioBuffer song = glide(frames % 2 + 1, frames, rate);
    const DecodedAudio decoded = decode_audio(write_audio(file, song, rate, encoding, dj_tags()));
    EXPECT_EQ(decoded.audio->shape(), (AudioShape{rate, song.channels(), frames}));
    EXPECT_THAT(decoded.notices, testing::IsEmpty()) << frames;
    if (frames < 9000) continue;
    EXPECT_GT(agreement_db(song, decoded.audio->read_all()), is_lossy(GetParam()) ? 25 : 130);
    EXPECT_EQ(lag_of(decoded.audio->read_all(), song), 0);
  }
}

TEST_P(EveryFormat, GivesTheSameBytesHoweverWritesAreCut) {
  const AudioBuffer song = glide(2, 30'000, rate);
  const Encoding dithered{GetParam(), SampleDepth::int16};
  File cut = File::open_to_write(folder / "cut");
  const auto writer = open_writer(cut, {dithered, {rate, 2, song.frames()}});
  for (Frame start = 0; start < song.frames(); start += 750)
    writer->write(song.view().frame_range(start, 750));
  writer->finish();
  EXPECT_TRUE(contents_of(cut.path()) == contents_of(write_audio(file, song, rate, dithered)));
}

TEST_P(EveryFormat, CarriesTags) {
  write_audio(file, glide(2, 5000, rate), rate, encoding, dj_tags());
  const Tags read = read_tags(file);
  EXPECT_EQ(read.fields, dj_tags().fields);
  EXPECT_TRUE(read.cover == tiny_cover());
  const bool in_stream = GetParam() == AudioFormat::ogg || GetParam() == AudioFormat::opus;
  EXPECT_EQ(ffprobe(file, in_stream ? "stream_tags=title" : "format_tags=title").at(0), "Motörhead 曲");
}

INSTANTIATE_TEST_SUITE_P(Writer, EveryFormat,
                         testing::Values(AudioFormat::wav, AudioFormat::flac, AudioFormat::aiff,
                                         AudioFormat::mp3, AudioFormat::ogg, AudioFormat::opus,
                                         AudioFormat::m4a),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Writer, EveryFormatTakesTheRateThatItCallsNearest) {
  const TemporaryFolder folder;
  for (const AudioFormat format :
       {AudioFormat::flac, AudioFormat::mp3, AudioFormat::ogg, AudioFormat::opus, AudioFormat::m4a}) {
    for (const int wanted : {8000, 11025, 37801, 88201, 384000}) {
      const int rate = nearest_rate(format, wanted);
      const fs::path file = write_audio(folder / "a", glide(2, 3001, rate), rate, {format});
      EXPECT_EQ(decode_audio(file).audio->shape(), (AudioShape{rate, 2, 3001})) << name_of(format) << wanted;
    }
  }
  EXPECT_EQ(nearest_rate(AudioFormat::mp3, 96000), 48000);
  EXPECT_EQ(nearest_rate(AudioFormat::m4a, 96000), 96000);
}

TEST(Writer, LeavesFloatsAsTheyAre) {
  const TemporaryFolder folder;
  for (const AudioFormat format : {AudioFormat::wav, AudioFormat::aiff}) {
    for (const Frame frames : {1, 3001}) {
      const AudioBuffer loud = noise(2, frames, 1, 3);
      const fs::path file = write_audio(folder / "a", loud, 44100, {format, SampleDepth::float32});
      EXPECT_EQ(max_difference(read_audio(file), loud), 0);
      EXPECT_EQ(contents_of(file).find("PEAK"), std::string::npos) << "that chunk holds the time of day";
    }
  }
}

TEST(Writer, UsesRf64ForWhatWouldPassFourGibibytes) {
  const TemporaryFolder folder;
  const AudioShape hours{96000, 2, 96000 * 2 * 3600};
  const AudioBuffer start = glide(2, 1001);
  File file = File::open_to_write(folder / "set.wav");
  const auto writer = open_writer(file, {kFloatWav, hours, dj_tags()});
  writer->write(start);
  writer->finish();
  EXPECT_EQ(contents_of(file.path()).substr(0, 4), "RF64");
  EXPECT_EQ(max_difference(read_audio(file.path()), start), 0);
  EXPECT_EQ(read_tags(file.path()).text("UNBRAID_MODEL"), "builtin");
  EXPECT_THAT([&] { open_writer(file, {{AudioFormat::aiff, SampleDepth::float32}, hours}); },
              fails_with("4 GiB"));
}

TEST(Writer, DropsTagsAboutTheOldEncodingAndKnowsOtherNamesForTheRest) {
  const TemporaryFolder folder;
  for (const char* name : {"a.flac", "a.mp3", "a.mka", "a.wv"}) {
    const Tags tags = read_tags(encode_with_ffmpeg(
        folder / name, glide(1, 5000), 44100,
        "-metadata title=Song -metadata comment=Hi -metadata KEY=Am -metadata REPLAYGAIN_TRACK_GAIN=-3dB"));
    EXPECT_EQ(tags.fields, (Tags{{{"TITLE", {"Song"}}, {"COMMENT", {"Hi"}}, {"INITIALKEY", {"Am"}}}}.fields))
        << name;
  }
}

TEST(Quantise, DitherKeepsWhatLiesBelowTheLastBit) {
  constexpr float kQuarterStep = 0.25F / 32768;
  const std::vector<float> quiet(100'000, kQuarterStep);
  std::vector<std::int32_t> left(quiet.size());
  std::vector<std::int32_t> right(quiet.size());
  quantise(quiet, SampleDepth::int16, 0, 0, left);
  quantise(quiet, SampleDepth::int16, 1, 0, right);
  const auto mean_product = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
  };
  EXPECT_NEAR(mean_product(left, std::vector<int>(left.size(), 1)), 0.25, 0.01);
  EXPECT_NEAR(mean_product(left, left), 0.25 * 0.25 + 0.25, 0.01) << "triangular dither adds a quarter";
  EXPECT_NEAR(mean_product(left, right), 0.25 * 0.25, 0.01) << "two seeds are independent";
}

TEST(Quantise, KeepsSilenceAndExactValuesAndClamps) {
  const std::vector<float> samples{0, -0.0F, 0.5F, -1, 1, 7, -1e30F};
  std::vector<std::int32_t> out(samples.size());
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    quantise(samples, SampleDepth::int16, seed, 0, out);
    ASSERT_THAT(out, testing::ElementsAre(0, 0, 16384, -32768, 32767, 32767, -32768));
  }
  quantise(samples, SampleDepth::int24, 0, 0, out);
  EXPECT_THAT(out, testing::ElementsAre(0, 0, 1 << 22, -(1 << 23), (1 << 23) - 1, (1 << 23) - 1, -(1 << 23)));
}

}  // namespace
}  // namespace unbraid::test
