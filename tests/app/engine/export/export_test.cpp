#include "app/engine/export/export.h"

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Export : public testing::Test {
 protected:
  Export() { make_stems(2, 70'001); }

  void make_stems(int stem_channels, Frame frames) {
    channels = stem_channels;
    stems.reshape(4 * channels, frames);
    for (int index = 0; index < 4; ++index) copy(glide(channels, frames, rate, 23 * index), stem(index));
    scale(stems, 0.4F);
  }

  AudioView stem(int index) { return stems.view().channel_range(index * channels, channels); }

  ExportResult run(const ExportOptions& options, const std::function<void(ExportJob&)>& adjust = {}) {
    BufferSource source(stems, rate);
    paths = unused_export_paths(folder / "out", options, names, origin);
    ExportJob job{.stems = source,
                  .layout = names,
                  .origin = origin,
                  .options = options,
                  .paths = paths,
                  .workers = {&pool}};
    if (adjust) adjust(job);
    return export_audio(job);
  }

  const TemporaryFolder folder;
  ThreadPool pool{2};
  std::vector<std::string> names{"drums", "bass", "other", "vocals"};
  Origin origin{.file = folder / "song.mp3", .model = "test"};
  int rate = 44100;
  int channels = 0;
  AudioBuffer stems;
  std::vector<fs::path> paths;
};

TEST_F(Export, KeepsTheInputsDepthUnlessToldOtherwise) {
  for (const SampleDepth depth : {SampleDepth::int16, SampleDepth::int24, SampleDepth::float32}) {
    origin.format.depth = depth;
    EXPECT_THAT(run({.stems = {"bass"}}).notices, IsEmpty());
    EXPECT_EQ(probe_audio(paths[0]).depth, depth);
  }
  EXPECT_THAT(run({.format = AudioFormat::flac, .stems = {"bass"}}).notices,
              ElementsAre(HasSubstr("24-bit")));
  run({.depth = SampleDepth::int16, .stems = {"bass"}});
  EXPECT_EQ(probe_audio(paths[0]).depth, SampleDepth::int16);
}

TEST_F(Export, GivesEveryStemOneGainIfOneWouldClipAndNeverScalesFloats) {
  stem(3)[1][60'000] = -2;
  const ExportResult result = run({});
  EXPECT_NEAR(result.gain, 0.5, 0.001);
  EXPECT_THAT(result.notices, ElementsAre(HasSubstr("-6.03 dB")));
  for (int index = 0; index < 4; ++index) {
    AudioBuffer expected(stem(index));
    scale(expected, result.gain);
    EXPECT_LT(max_difference(read_audio(paths[index]), expected), 1e-7);
  }

  EXPECT_EQ(run({.depth = SampleDepth::float32}).gain, 1);
  EXPECT_EQ(max_difference(read_audio(paths[3]), stem(3)), 0);

  EXPECT_THAT(run({.clip_mode = ClipMode::clamp}).notices, ElementsAre(HasSubstr("clips")));
  stem(3)[1][60'000] = -1;
  EXPECT_LT(max_difference(read_audio(paths[3]), stem(3)), 1e-7);
}

TEST_F(Export, KeepsSilenceSilentUnderDither) {
  silence(stems.view().frame_range(1000, 5000));
  run({.depth = SampleDepth::int16});
  for (const fs::path& path : paths) EXPECT_EQ(peak(read_audio(path).view().frame_range(1000, 5000)), 0);
}

TEST_F(Export, SumsOrSubtractsForTheSecondOfTwoStems) {
  AudioBuffer song = sum_of_stems(stems, 2);
  add(noise(2, song.frames()), song);  // what a raw separation loses
  BufferSource source(song, rate);
  const auto with_song = [&](ExportJob& job) { job.song = &source; };
  run({.depth = SampleDepth::float32, .two_stems = "vocals"}, with_song);
  EXPECT_LT(max_difference(read_audio(paths[1]), sum_of_stems(stems.view().channel_range(0, 6), 2)), 1e-6);
  run({.depth = SampleDepth::float32, .two_stems = "vocals", .other_method = OtherMethod::minus}, with_song);
  EXPECT_LT(max_difference(sum_of_files(paths), song), 1e-6);
}

TEST_F(Export, MixesARangeThroughTheArrangement) {
  run({.depth = SampleDepth::float32, .mix_title = "Karaoke"}, [](ExportJob& job) {
    job.arrangement.strips["vocals"].mute = true;
    job.range = {1000, 41'000};
  });
  const AudioBuffer band = sum_of_stems(stems.view().channel_range(0, 6).frame_range(1000, 40'000), 2);
  EXPECT_LT(max_difference(read_audio(folder / "out/song (Karaoke).wav"), band), 1e-6);
}

TEST_F(Export, TakesTheNearestRateWithANotice) {
  EXPECT_THAT(run({.format = AudioFormat::opus, .stems = {"drums"}}).notices,
              ElementsAre(HasSubstr("48000 Hz")));
  const AudioBuffer audio = read_audio(paths[0]);
  EXPECT_EQ(audio.frames(), ceil_div(stems.frames() * 48000, rate));
  AudioBuffer expected = glide(2, audio.frames(), 48000, 0);
  scale(expected, 0.4F);
  EXPECT_GT(agreement_db(expected, audio), 15);
}

TEST_F(Export, TagsEachFileTruthfully) {
  make_stems(1, 9000);
  origin.tags = {{{"TITLE", {"Song"}}, {"BPM", {"125"}}, {"INITIALKEY", {"Am"}}}, tiny_cover()};
  run({.format = AudioFormat::flac, .two_stems = "vocals"});
  Tags expected = origin.tags;
  expected.set("TITLE", "Song (No Vocals)");
  expected.set(kModelTag, "test");
  EXPECT_TRUE(read_tags(paths[1]) == expected);

  run({.stems = {"bass"}}, [](ExportJob& job) { job.arrangement = {.speed = 0.9, .semitones = 2}; });
  EXPECT_EQ(read_audio(paths[0]).frames(), 10'000);
  EXPECT_EQ(read_tags(paths[0]).text("BPM"), "112.5");
  EXPECT_THAT(ffprobe(paths[0], "format_tags=TBPM,encoder"), ElementsAre("Unbraid (test),112.5"));
  EXPECT_EQ(read_tags(paths[0]).text("INITIALKEY"), "");
}

TEST_F(Export, LeavesNothingWhenItIsStoppedOrFails) {
  const std::stop_source stop;
  const auto stopping = [&](ExportJob& job) {
    job.workers.stop = stop.get_token();
    job.on_progress = [&](ExportPass, double fraction) {
      if (fraction > 0.5) stop.request_stop();
    };
  };
  EXPECT_THAT([&] { run({}, stopping); }, fails_with("cancelled"));
  stem(1)[0][40'000] = NAN;
  EXPECT_THAT([&] { run({}); }, fails_with("not finite"));
  EXPECT_THAT(names_under(folder.path()), IsEmpty());
}

TEST_F(Export, NeverReplacesItsInput) {
  write_bytes(origin.file, "the only copy");
  EXPECT_THAT([&] { run({}, [&](ExportJob& job) { job.paths[2] = origin.file; }); },
              fails_with("is the input"));
  EXPECT_EQ(contents_of(origin.file), "the only copy");
}

/// The bodies of the boxes of one type, which with all their siblings must fill `parent` exactly.
std::vector<std::string> boxes(std::string_view parent, std::string_view type) {
  std::vector<std::string> bodies;
  while (!parent.empty()) {
    std::size_t size = 0;
    for (const unsigned char byte : parent.substr(0, 4)) size = size << 8 | byte;
    if (size < 8 || size > parent.size()) throw Error("a box does not fit its parent");
    if (parent.substr(4, 4) == type) bodies.emplace_back(parent.substr(8, size - 8));
    parent.remove_prefix(size);
  }
  return bodies;
}

TEST_F(Export, WritesNiStemsAsTraktorAndMixxxWantThem) {
  names = {"vocals", "drums", "bass", "other"};
  origin.tags = {{{"TITLE", {"Song"}}}, tiny_cover()};
  run({.format = AudioFormat::stem});
  const fs::path file = folder / "out/song.stem.mp4";

  std::vector<std::string> streams = ffprobe(file, "stream=codec_name,sample_rate,channels,duration_ts");
  EXPECT_THAT(streams.back(), HasSubstr("png"));
  streams.pop_back();
  EXPECT_EQ(streams, std::vector<std::string>(5, "aac,44100,2,70001"));
  EXPECT_EQ(read_tags(file).text("TITLE"), "Song");

  const std::string movie = boxes(contents_of(file), "moov").at(0);
  std::vector<int> enabled;
  for (const std::string& track : boxes(movie, "trak")) enabled.push_back(boxes(track, "tkhd").at(0)[3] & 1);
  EXPECT_THAT(enabled, ElementsAre(1, 0, 0, 0, 0));
  const auto manifest = nlohmann::json::parse(boxes(boxes(movie, "udta").at(0), "stem").at(0));
  EXPECT_EQ(manifest.at("version"), 1);
  EXPECT_EQ(manifest.at("mastering_dsp").at("compressor").at("enabled"), false);
  EXPECT_EQ(manifest.at("mastering_dsp").at("limiter").at("enabled"), false);
  std::vector<std::string> titles;
  for (const nlohmann::json& entry : manifest.at("stems")) {
    titles.push_back(entry.at("name"));
    const auto colour = entry.at("color").get<std::string>();
    EXPECT_THAT(colour, testing::AllOf(testing::SizeIs(7), testing::StartsWith("#")));
    EXPECT_EQ(colour.find_first_not_of("0123456789ABCDEF", 1), std::string::npos) << colour;
  }
  EXPECT_THAT(titles, ElementsAre("Drums", "Bass", "Other", "Vocals"));

  for (int stream = 0; stream < 5; ++stream) {
    const AudioBuffer expected = stream == 0 ? sum_of_stems(stems, 2) : AudioBuffer(stem(stream % 4));
    const AudioBuffer audio = read_audio(file, stream);
    EXPECT_GT(agreement_db(expected, audio), 25) << stream;
    EXPECT_EQ(lag_of(audio, expected), 0) << stream;
  }
}

TEST_F(Export, DoublesMonoForNiStems) {
  make_stems(1, 5000);
  EXPECT_THAT(run({.format = AudioFormat::stem}).notices, ElementsAre(HasSubstr("mono")));
  const AudioBuffer vocals = read_audio(paths[0], 4);
  EXPECT_GT(agreement_db(stem(3), vocals.view().channel_range(1, 1)), 20);
}

TEST_F(Export, CopiesAVideosPictureAndSubtitles) {
  rate = 48000;
  make_stems(2, 48000);
  const fs::path subtitles = write_bytes(folder / "s.srt", "1\n00:00:00,100 --> 00:00:00,900\nla la\n");
  const auto copied_streams = [](const fs::path& video) {
    std::vector<std::string> words =
        words_of("ffmpeg -v error -i - -copyts -map 0:v -map 0:s -c copy -f framecrc -");
    words[4] = video.string();
    const std::string packets = output_of(words);
    return packets.substr(packets.find("#tb"));
  };
  for (const std::string name : {"a.mp4", "b.mkv"}) {
    const std::string options = concat("-f lavfi -i testsrc=s=64x64:d=1 -i ", subtitles.string(),
                                       " -c:v mpeg4", name == "a.mp4" ? " -c:s mov_text" : " -c:a flac");
    origin.file = encode_with_ffmpeg(folder / name, sum_of_stems(stems, 2), rate, options);
    origin.format = probe_audio(origin.file);
    EXPECT_THAT(run({.stems = {"bass"}, .keep_video = true}).notices, IsEmpty());
    EXPECT_EQ(paths[0].extension(), origin.file.extension());
    EXPECT_THAT(ffprobe(paths[0], "stream=codec_type"), ElementsAre("video", "subtitle", "audio"));
    EXPECT_EQ(copied_streams(paths[0]), copied_streams(origin.file));
    EXPECT_EQ(lag_of(read_audio(paths[0]), stem(1)), 0);
    EXPECT_GT(agreement_db(stem(1), read_audio(paths[0])), 15);
    EXPECT_EQ(read_tags(paths[0]).text(kModelTag), "test");
  }
}

TEST_F(Export, TwoThatChoseTheSameNamesBothGetTheirOwn) {
  BufferSource source(stems, rate);
  const ExportJob other{.stems = source, .layout = names, .origin = origin, .options = {.stems = {"other"}}};
  ExportJob job{.stems = source, .layout = names, .origin = origin};
  job.before_commit = [&] { export_to_unused_paths(other, folder / "out"); };
  EXPECT_EQ(export_to_unused_paths(job, folder / "out").paths.at(0), folder / "out/song (2)/drums.wav");
  EXPECT_THAT(names_under(folder / "out/song"), ElementsAre("other.wav"));
  EXPECT_EQ(names_under(folder / "out/song (2)").size(), 4);
}

}  // namespace
}  // namespace unbraid::test
