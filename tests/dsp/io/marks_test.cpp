#include <gmock/gmock.h>

#include "dsp/base/text.h"
#include "dsp/io/audio_writer.h"
#include "dsp/io/chunks.h"
#include "dsp/io/lrc.h"
#include "dsp/io/serato.h"
#include "tests/support/audio_files.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string big_word(std::uint32_t number) {
  return bytes_of(number, 4, ByteOrder::big);
}

/// One red cue called "Drop".
std::string serato_cue(std::uint32_t milliseconds) {
  return "\1\1CUE\0"s + big_word(17) + "\0\0"s + big_word(milliseconds) + "\0\xcc\0\0\0\0Drop\0\0"s;
}

std::string steady_grid(float seconds, float tempo) {
  return "\1\0"s + big_word(1) + big_word(std::bit_cast<std::uint32_t>(seconds)) +
         big_word(std::bit_cast<std::uint32_t>(tempo)) + '\0';
}

const std::string kLongLabel = "Refrain é " + std::string(150, 'a');

Tags library_tags() {
  return {.fields = {{"DATE", {"2001-02"}},
                     {"ORIGINALDATE", {"1999-05-04"}},
                     {"RELEASEDATE", {"2019-03-09"}},
                     {kTimecodeField, {"158760000"}}},
          .marks = {{0, 1.4, "Intro"}, {1.4, 2.0, kLongLabel}},
          .timed_lyrics = {{.start = 0.4, .label = "one"}, {.start = 1.4, .label = "twö"}},
          .ratings = {{"player", 196, 3}},
          .serato_cues = serato_cue(1400),
          .serato_grid = steady_grid(0.25F, 120)};
}

class MarksInEveryFormat : public testing::TestWithParam<AudioFormat> {};

TEST_P(MarksInEveryFormat, AreReadBack) {
  const TemporaryFolder folder;
  const AudioFormat format = GetParam();
  const Tags written = library_tags();
  const auto file =
      write_audio(folder / "a", glide(1, 96000, 48000), 48000, {.format = format, .mp3_preset = 9}, written);
  const Tags read = read_tags(file);
  for (const auto& [name, values] : written.fields) EXPECT_EQ(read.text(name), values[0]) << name;
  ASSERT_EQ(read.marks.size(), 2);
  EXPECT_EQ(read.marks[0].label, "Intro");
  EXPECT_EQ(read.marks[1].label, kLongLabel);
  EXPECT_NEAR(read.marks[1].start, 1.4, 1e-6);
  EXPECT_EQ(read.serato_cues, written.serato_cues);
  const bool is_ogg = format == AudioFormat::ogg || format == AudioFormat::opus;
  EXPECT_EQ(read.serato_grid, is_ogg ? "" : written.serato_grid);
  if (format == AudioFormat::wav || format == AudioFormat::aiff || format == AudioFormat::mp3) {
    EXPECT_EQ(read.timed_lyrics, written.timed_lyrics);
    EXPECT_EQ(read.ratings, written.ratings);
  } else {
    EXPECT_EQ(read.text("LYRICS"), "[00:00.40]one\n[00:01.40]twö\n");
    EXPECT_EQ(read.text("RATING"), "80");
  }
  if (format != AudioFormat::aiff) {
    EXPECT_THAT(ffprobe(file, "chapter=start_time"), ElementsAre(HasSubstr("0.000"), HasSubstr("1.400")));
  }
  const DecodedAudio decoded = decode_audio(file);
  EXPECT_EQ(decoded.audio->shape().frames, 96000);
  EXPECT_THAT(decoded.notices, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Marks, MarksInEveryFormat,
                         testing::Values(AudioFormat::wav, AudioFormat::flac, AudioFormat::aiff,
                                         AudioFormat::mp3, AudioFormat::ogg, AudioFormat::opus,
                                         AudioFormat::m4a),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Marks, ABroadcastWaveKeepsItsDescriptionAndMovesItsTimecode) {
  const TemporaryFolder folder;
  Tags tags = read_tags(
      encode_with_ffmpeg(folder / "a.wav", glide(1, 1000), 44100,
                         "-write_bext 1 -metadata time_reference=158760000 -metadata description=Take3"));
  EXPECT_THAT(retime(tags, {.start = 1}, 44100, 44100), IsEmpty());
  const auto file = write_audio(folder / "b.wav", glide(1, 1001), 44100, kFloatWav, tags);
  const std::string chunk = chunk_body(File::open_to_read(file), "bext", 1000);
  EXPECT_THAT(chunk, testing::StartsWith("Take3"));
  EXPECT_EQ(number_in(chunk.substr(338, 8), ByteOrder::little), 158'760'000 + 44100);
  EXPECT_EQ(read_audio(file).frames(), 1001);

  retime(tags, {}, 44100, 48000);
  EXPECT_EQ(tags.timecode(), 3601 * 48000);
  EXPECT_THAT(retime(tags, {.speed = 2}, 48000, 48000), ElementsAre(HasSubstr("timecode was dropped")));
  EXPECT_EQ(tags.timecode(), std::nullopt);
}

TEST(Marks, MoveWithTheStartAndTheSpeed) {
  Tags tags = library_tags();
  tags.fields = {{"LYRICS", {"[00:01.40]two"}}};
  EXPECT_THAT(retime(tags, {.start = 1, .end = 1.75, .speed = 0.5}, 44100, 44100),
              ElementsAre("timed lyrics outside the exported range were dropped: 1"));
  ASSERT_EQ(tags.marks.size(), 2);
  EXPECT_EQ(tags.marks[0].start, 0) << "a chapter that is under way starts the output";
  EXPECT_NEAR(tags.marks[1].start, 0.8, 1e-9);
  EXPECT_EQ(tags.marks[1].end, 1.5);
  EXPECT_EQ(lrc_text(tags.timed_lyrics), "[00:00.80]twö\n");
  EXPECT_EQ(tags.text("LYRICS"), "[00:00.80]two");
  EXPECT_EQ(tags.serato_cues, serato_cue(800));
  EXPECT_EQ(tags.serato_grid, steady_grid(2.5F, 60));
  EXPECT_THAT(retime(tags, {.start = 1}, 44100, 44100), Contains(HasSubstr("DJ cue points outside")));
}

TEST(Marks, LrcKeepsAllButItsTimes) {
  std::string text =
      "\xef\xbb\xbf[offset:+500]\r\n[ar:Caf\xe9]\r\n[00:01.00]gone\r\n[00:02.5][1:02.125]a <00:03:00>b "
      "[x]\r\nplain";
  EXPECT_EQ(retime_lrc(text, {.start = 1}), 1);
  EXPECT_EQ(text, "\xef\xbb\xbf[ar:Caf\xe9]\r\n[00:01.00][01:00.625]a <00:01.50>b [x]\r\nplain");
}

TEST(Marks, SeratosCuesAreWrappedAsSeratoWrapsThem) {
  const std::string object = serato_cues_object(serato_cue(1400));
  EXPECT_EQ(object.size(), 470);
  EXPECT_THAT(object, testing::StartsWith("\1\1AQFDVUUAAAAAEQAAAAAFeADMAAAAAERyb3AAAA\0"s));
  EXPECT_THAT(serato_field(kSeratoCuesName, object),
              testing::StartsWith("YXBwbGljYXRpb24vb2N0ZXQtc3RyZWFtAABTZXJhdG8g"));
}

TEST(Tags, SeveralArtistsAreAllShown) {
  const TemporaryFolder folder;
  const auto file =
      write_audio(folder / "a.mp3", glide(1, 3000), 44100, {AudioFormat::mp3}, {{{"ARTIST", {"A", "B"}}}});
  EXPECT_THAT(ffprobe(file, "format_tags=artist"), ElementsAre("A/B"));
}

TEST(Tags, TheKeyInAnMp4IsSpelledAsDjProgramsWantIt) {
  const TemporaryFolder folder;
  const std::string bytes = contents_of(
      write_audio(folder / "a.m4a", glide(1, 3000), 44100, {AudioFormat::m4a}, {{{"INITIALKEY", {"8A"}}}}));
  EXPECT_NE(bytes.find("initialkey"), std::string::npos);
  EXPECT_EQ(bytes.find("INITIALKEY"), std::string::npos);
}

TEST(Tags, WhatIsTooLargeIsDroppedWithANotice) {
  const TemporaryFolder folder;
  Tags tags{{{"TITLE", {"Song"}}, {"LYRICS", {std::string(17 << 20, 'a')}}}};
  const auto flac = write_audio(folder / "a.flac", glide(1, 3000), 44100, {AudioFormat::flac}, tags);
  EXPECT_EQ(read_audio(flac).frames(), 3000);
  EXPECT_EQ(read_tags(flac).text("TITLE"), "Song");
  EXPECT_THAT(fit_tags(tags, AudioFormat::flac), ElementsAre(HasSubstr("LYRICS is too large")));

  tags.cover = tiny_cover();
  tags.cover->bytes.resize(kMaxCoverBytes + 1);
  const Tags read = read_tags(write_audio(folder / "a.mp3", glide(1, 3000), 44100, {AudioFormat::mp3}, tags));
  EXPECT_FALSE(read.cover);
  EXPECT_THAT(read.notices, ElementsAre(HasSubstr("the limit is 15 MiB")));
}

}  // namespace
}  // namespace unbraid::test
