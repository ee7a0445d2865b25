#include "dsp/base/text.h"
#include "dsp/io/chunks.h"
#include "dsp/io/decoder.h"
#include "tests/support/audio_files.h"
#include "tests/support/clicks.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Recordings : public testing::Test {
 protected:
  fs::path make(const std::string& name, const std::string& options = "") const {
    return encode_with_ffmpeg(folder / name, clicks(), 44100, options);
  }
  std::string bytes(const std::string& name, const std::string& options = "") const {
    return contents_of(make(name, options));
  }
  DecodedAudio decode_bytes(const std::string& name, const std::string& contents) const {
    return decode_audio(write_bytes(folder / name, contents));
  }
  static void expect_exact(const DecodedAudio& decoded) {
    EXPECT_EQ(decoded.audio->shape().frames, 176'400);
    EXPECT_THAT(find_clicks(*decoded.audio), are_near(kClickTimes, 0.0001));
  }

  const TemporaryFolder folder;
  const std::string bare_mp3 = "-b:a 192k -write_xing 0 -id3v2_version 0";
};

TEST_F(Recordings, AHoleBecomesSilence) {
  // Whole frames are dropped, and each FFmpeg has its own usual size for them.
  const std::string hole = "-af asetnsamples=n=1024:p=0,aselect='not(between(t,1.7,2.2))'";
  const DecodedAudio decoded = decode_audio(make("hole.mkv", kFlashes + "-c:v mpeg4 -c:a flac " + hole));
  EXPECT_THAT(find_clicks(*decoded.audio), are_near(kClickTimes, 0.001));
  EXPECT_NEAR(decoded.format.seconds, 4, 0.001);
  EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("a hole in the sound became silence: 0.49 s at 0:01.")));
  EXPECT_EQ(decoded.former.moved(17'640), 17'640);
  EXPECT_NEAR(decoded.former.moved(84'336), 2.4 * 44100, 44) << "the third click was at 1.912 s";
}

TEST_F(Recordings, SoundThatStartsLateStartsWithSilence) {
  const DecodedAudio decoded =
      decode_audio(make("late.mkv", kFlashes + "-c:v mpeg4 -c:a flac -af atrim=start=0.3"));
  expect_exact(decoded);
  EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("starts 0.30 s after the picture")));
}

TEST_F(Recordings, ALateStartWithNoPictureIsNamed) {
  const DecodedAudio decoded = decode_audio(make("late.mka", "-c:a flac -output_ts_offset 7"));
  expect_exact(decoded);
  EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("starts at 7.00 s")));
  EXPECT_FALSE(decoded.former.differs);
}

TEST_F(Recordings, StampsThatJitterOrAreDamagedChangeNoSample) {
  const AudioBuffer song = glide(2, 3 * 44100);
  for (const std::string stamps :
       {"a.mkv ts=TS+15*mod(N,2)*gt(N,2)", "b.mkv pts=PTS+700*eq(N,40)", "c.mka ts=TS*1.005"}) {
    const std::string options = concat(stamps[0] == 'c' ? "" : kFlashes,
                                       "-c:v mpeg4 -c:a pcm_f32le -bsf:a setts='", stamps.substr(6), "'");
    const DecodedAudio decoded =
        decode_audio(encode_with_ffmpeg(folder / stamps.substr(0, 5), song, 44100, options));
    EXPECT_EQ(max_difference(decoded.audio->read_all(), song), 0) << stamps;
    EXPECT_FALSE(decoded.former.differs) << stamps;
  }
}

TEST_F(Recordings, SoundThatDriftsFromThePictureFollowsIt) {
  const DecodedAudio decoded =
      decode_audio(make("drift.mkv", kFlashes + "-c:v mpeg4 -c:a flac -af asetpts=PTS*1.005"));
  EXPECT_THAT(find_clicks(*decoded.audio), are_near({0.402, 1.407, 2.412, 3.417}, 0.01));
  EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("drifts")));
}

TEST_F(Recordings, WhatLiesBeforeTimeZeroIsDropped) {
  const DecodedAudio matroska =
      decode_audio(make("aac.mkv", kFlashes + kH264 + "-c:a aac -avoid_negative_ts disabled"));
  EXPECT_THAT(find_clicks(*matroska.audio), are_near(kClickTimes, 0.0001));
  const DecodedAudio dash =
      decode_audio(make("dash.m4a", "-movflags dash+delay_moov -frag_duration 1000000"));
  expect_exact(dash);
  EXPECT_THAT(dash.notices, IsEmpty());
}

TEST_F(Recordings, AnMp3sDelayIsReadFromTheItunesTag) {
  const std::string audio = bytes("bare.mp3", bare_mp3);
  const auto tagged = [&](const std::string& length) {
    const std::string body = concat('\0', "engiTunSMPB", '\0', " 00000000 00000240 00000630 ", length);
    const std::string frame = concat("COMM", bytes_of(body.size(), 4, ByteOrder::big), '\0', '\0', body);
    return concat("ID3\3", '\0', '\0', bytes_of(frame.size(), 4, ByteOrder::big), frame, audio);
  };
  const DecodedAudio decoded = decode_bytes("itunes.mp3", tagged("000000000002B110"));
  expect_exact(decoded);
  EXPECT_EQ(decoded.former.moved(5000), 5000 - 1105);
  EXPECT_EQ(decode_bytes("copied.mp3", tagged("0000000000000110")).audio->shape().frames, 178'560);
}

TEST_F(Recordings, AnMp3sHeaderIsFoundAfterAGap) {
  for (const char* options : {"", "-id3v2_version 0"}) {
    for (const char filler : {'\0', 'x'}) {
      std::string mp3 = bytes("plain.mp3", options);
      const DecodedAudio decoded = decode_bytes("padded.mp3", mp3.insert(mp3.find("\xff\xfb"), 300, filler));
      expect_exact(decoded);
      EXPECT_EQ(decoded.former.moved(5000), 5000 - 1105);
    }
  }
}

TEST_F(Recordings, AllOfAFileWithStaleSizesIsRead) {
  for (const std::string name : {"a.wav", "b.aiff", "c.w64", "d.caf"}) {
    SCOPED_TRACE(name);
    const File whole = File::open_to_read(make(name));
    const ChunkLayout layout = chunk_layout_of(whole).value();
    const Chunk audio = chunks_of(whole).back();
    std::string stale = contents_of(whole.path());
    const auto shorten = [&](std::int64_t at) {
      const std::uint64_t size = number_in(stale.substr(at, layout.size_bytes), layout.order);
      stale.replace(at, layout.size_bytes, bytes_of(size - 3 * 4 * 44100, layout.size_bytes, layout.order));
    };
    shorten(audio.start - layout.size_bytes);
    if (name != "d.caf") shorten(layout.id_bytes);
    const DecodedAudio decoded = decode_bytes("stale", stale);
    expect_exact(decoded);
    EXPECT_THAT(decoded.notices, ElementsAre(HasSubstr("too short a length")));
  }
  expect_exact(decode_audio(make("streamed.wav", "-rf64 always -seekable 0")));
  expect_exact(decode_audio(make("streamed.w64", "-seekable 0")));
}

TEST_F(Recordings, WhatFollowsTheAudioOfAWholeFileIsNotAudio) {
  const std::string wav = bytes("a.wav");
  const std::string chunk = framed_chunk("iXML", std::string(5001, 'x'), ByteOrder::little);
  for (const std::string& tail :
       {chunk, "TAG" + std::string(125, 'x'), std::string(9000, '\0'), '\0' + chunk}) {
    const DecodedAudio decoded = decode_bytes("b.wav", wav + tail);
    expect_exact(decoded);
    EXPECT_THAT(decoded.notices, IsEmpty());
  }
  EXPECT_THAT(decode_bytes("c.wav", wav + wav).notices, ElementsAre(HasSubstr("a second file is joined")));
}

TEST_F(Recordings, ATrackIsFollowedToItsNextId) {
  const std::string before = bytes("a.ts", "-t 2 -c:a mp2 -streamid 0:256");
  for (const std::string clock : {"2", "0", "5000"}) {
    SCOPED_TRACE(clock);
    const std::string after =
        bytes("b.ts", concat("-ss 2 -c:a ", clock == "0" ? "ac3" : "mp2",
                             " -streamid 0:300 -tables_version 1 -output_ts_offset ", clock));
    const DecodedAudio decoded = decode_bytes("joined.ts", before + after);
    EXPECT_THAT(find_clicks(*decoded.audio), are_near({0.411, 1.411, 2.421, 3.421}, 0.015));
    EXPECT_THAT(decoded.notices, IsEmpty());
  }
}

TEST_F(Recordings, OtherTracksAreNamedAndCanBeChosen) {
  for (const std::string name : {"two.mka", "two.ts"}) {
    const fs::path file =
        make(name, "-f lavfi -i sine=d=4 -map 1 -map 0 -c:a ac3 -metadata:s:1 language=fre");
    const DecodedAudio first = decode_audio(file);
    EXPECT_THAT(find_clicks(*first.audio), IsEmpty());
    EXPECT_NEAR(first.format.seconds, 4, 0.05);
    EXPECT_THAT(
        first.notices,
        ElementsAre("the file has 2 tracks of audio; track 1 was used, and not 2 (fre, ac3, stereo)"));
    const DecodedAudio second = decode_audio(file, {.stream = 1});
    EXPECT_THAT(find_clicks(*second.audio), are_near(kClickTimes, 0.007));
    EXPECT_THAT(second.notices, IsEmpty());
    EXPECT_THAT([&] { probe_audio(file, 2); },
                fails_with(name, "has 2 audio tracks, so there is no track 3"));
  }
}

TEST_F(Recordings, MonoThatBecomesStereoIsStereo) {
  AudioBuffer stereo(2, 88200);
  copy(tone(1, 88200, 1000, 44100), stereo.view().channel_range(1, 1));
  const DecodedAudio decoded = decode_bytes(
      "joined.mp3",
      contents_of(encode_with_ffmpeg(folder / "a.mp3", tone(1, 88200, 440, 44100), 44100, bare_mp3)) +
          contents_of(encode_with_ffmpeg(folder / "b.mp3", stereo, 44100, bare_mp3)));
  ASSERT_EQ(decoded.format.channels, 2);
  const AudioBuffer audio = decoded.audio->read_all();
  const auto level = [&](int side, Frame start) {
    return peak(audio.view().channel_range(side, 1).frame_range(start, 44100));
  };
  EXPECT_NEAR(level(0, 22050), 0.5, 0.05);
  EXPECT_NEAR(level(1, 22050), 0.5, 0.05);
  EXPECT_LT(level(0, 110'250), 0.01);
  EXPECT_NEAR(level(1, 110'250), 0.5, 0.05);
}

TEST_F(Recordings, OpposedChannelsAreNamed) {
  AudioBuffer inverted = tone(2, 50'000, 440, 44100);
  scale(inverted.view().channel_range(1, 1), -1);
  EXPECT_THAT(decode_audio(write_audio(folder / "a.wav", inverted)).notices,
              ElementsAre(HasSubstr("polarity")));
}

TEST_F(Recordings, FastDsdIsBroughtWithinTheLimit) {
  constexpr int kBitRate = 128 * 44100;
  constexpr int kBlocks = 80;
  std::string data(kBlocks * 4096, '\0');
  double error = 0;
  const AudioBuffer sine = tone(1, 8 * std::ssize(data), 1000, kBitRate);
  for (Frame bit = 0; bit < sine.frames(); ++bit) {
    error += 0.5 + sine[0][bit] / 2;
    if (error < 1) continue;
    error -= 1;
    data[bit / 8] = static_cast<char>(data[bit / 8] | 1 << bit % 8);
  }
  const auto field = [](std::uint64_t number, int count) {
    return bytes_of(number, count, ByteOrder::little);
  };
  const DecodedAudio decoded = decode_bytes(
      "a.dsf", concat("DSD ", field(28, 8), field(92 + data.size(), 8), field(0, 8), "fmt ", field(52, 8),
                      field(1, 8), field(1, 4), field(1, 4), field(kBitRate, 4), field(1, 4),
                      field(sine.frames(), 8), field(4096, 8), "data", field(12 + data.size(), 8), data));
  EXPECT_EQ(decoded.audio->shape(), (AudioShape{352'800, 1, sine.frames() / 16}));
  EXPECT_NEAR(peak(decoded.audio->read_all().view().frame_range(1000, 10'000)), 0.5, 0.1);
  EXPECT_THAT(decoded.notices, Contains(HasSubstr("705600 Hz was converted to 352800 Hz")));
}

TEST_F(Recordings, AFailureNamesItsTrueCause) {
  const std::string whole = bytes("a.m4a");
  EXPECT_THAT([&] { decode_bytes("unfinished.m4a", whole.substr(0, whole.rfind("moov") - 4)); },
              fails_with("unfinished.m4a", "lacks its index"));
  const std::string key(32, '1');
  const fs::path locked = make("locked.m4a", concat("-encryption_scheme cenc-aes-ctr -encryption_key ", key,
                                                    " -encryption_kid ", key));
  EXPECT_THAT([&] { decode_audio(locked); }, fails_with("locked.m4a", "is encrypted"));
}

TEST_F(Recordings, AFileThatGrowsWhileItIsReadIsRefused) {
  const std::string whole = bytes("a.wav");
  const fs::path file = write_bytes(folder / "growing.wav", whole.substr(0, whole.size() / 2));
  EXPECT_THAT([&] { decode_audio(file, {.on_progress = [&](double) { write_bytes(file, whole); }}); },
              fails_with("growing.wav", "changed while it was read"));
}

}  // namespace
}  // namespace unbraid::test
