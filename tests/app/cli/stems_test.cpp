// What users have seen go wrong in other splitters, checked through the whole program and the built-in model.

#include <cmath>

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

constexpr double kMinus100Decibels = 1e-5;

class Stems : public CommandLine {
 protected:
  /// Checks the rate, the length, the channels and the sum.
  void expect_to_rebuild(const fs::path& input, const fs::path& track) const {
    EXPECT_EQ(probe_audio(stems_in(track)[0]).rate, probe_audio(input).rate) << input;
    EXPECT_LT(max_difference(sum_of_files(stems_in(track)), read_audio(input)), kMinus100Decibels) << input;
  }
};

TEST_F(Stems, RebuildEveryAwkwardInput) {
  AudioBuffer opposed = glide(2, 9000);
  copy(opposed.view().channel_range(0, 1), opposed.view().channel_range(1, 1));
  scale(opposed.view().channel_range(1, 1), -1);
  AudioBuffer with_nan = glide(2, 9000);
  with_nan[0][4000] = NAN;
  constexpr Frame kChunk = 11025;
  const std::vector<fs::path> inputs{
      write_audio(folder / "in/one sample.wav", noise(2, 1)),
      write_audio(folder / "in/under a chunk.wav", noise(2, kChunk - 1)),
      write_audio(folder / "in/over a chunk.wav", noise(2, kChunk + 1)),
      write_audio(folder / "in/mono.wav", noise(1, 22050)),
      write_audio(folder / "in/silence.wav", AudioBuffer(2, 9000)),
      write_audio(folder / "in/opposed.wav", opposed),
      write_audio(folder / "in/nan.wav", with_nan),
      write_audio(folder / "in/8 kHz.wav", noise(2, 2001), 8000),
      write_audio(folder / "in/above the model's band.wav", noise(2, 20'001), 96000),
      write_audio(folder / "in/mp3.mp3", glide(2, 9000), 44100, {AudioFormat::mp3})};
  succeed("-n builtin --float32 --segment 0.25 in");
  for (const fs::path& input : inputs) expect_to_rebuild(input, "separated/builtin" / input.stem());
}

TEST_F(Stems, AreSilentWhereTheMixIsAndScaleWithIt) {
  AudioBuffer audio = glide(2, 30'000);
  silence(audio.view().frame_range(10'000, 10'000));
  write_audio(folder / "in/plain.wav", audio);
  for (const float gain : {1e-4F, 100.0F}) {
    AudioBuffer copy(audio);
    scale(copy, gain);
    write_audio(folder / (gain < 1 ? "in/quiet.wav" : "in/loud.wav"), copy);
  }
  succeed("-n builtin in");
  for (int stem = 0; stem < 4; ++stem) {
    const AudioBuffer plain = read_audio(stems_in("separated/builtin/plain")[stem]);
    EXPECT_EQ(peak(plain.view().frame_range(11'000, 8000)), 0);
    for (const auto& [track, gain] : {std::pair("quiet", 1e4F), std::pair("loud", 0.01F)}) {
      AudioBuffer scaled = read_audio(stems_in(fs::path("separated/builtin") / track)[stem]);
      scale(scaled, gain);
      EXPECT_LT(max_difference(scaled, plain), 1e-4) << track;
    }
  }
}

TEST_F(Stems, HaveTheSameBytesOnAnyNumberOfThreads) {
  song("a.wav", 1, 100'000);
  succeed("-n builtin --int16 --segment 1 --threads 1 -o one a.wav");
  succeed("-n builtin --int16 --segment 1 --threads 3 -o three a.wav");
  EXPECT_EQ(hashes_under(folder / "one"), hashes_under(folder / "three"));
}

TEST_F(Stems, RawAreExactUnlessToldOtherwise) {
  song("a.wav");
  const auto precision_of = [this](const std::string& options) {
    return succeed("-v -n builtin a.wav" + options).err;
  };
  EXPECT_THAT(precision_of(""), testing::HasSubstr("fast precision"));
  EXPECT_THAT(precision_of(" --raw"), testing::HasSubstr("exact precision"));
  EXPECT_THAT(precision_of(" --precision fast --raw"), testing::HasSubstr("fast precision"));
}

TEST_F(Stems, RawAgreeWithTheOracle) {
  const fs::path cases = shared_path("oracle/waveform");
  SKIP_WITHOUT(cases);
  for (const std::string name : {"plain", "ihf", "masked"}) {
    succeed(
        "--raw --no-split --float32 --filename {stem}.{ext} -o " + name,
        {"-n", cases / name / "model.ckpt", "--config", cases / name / "config.yaml", cases / "input.wav"});
    std::vector<float> stems;
    for (const fs::path& file : stems_in(name + "/model")) {
      const AudioBuffer stem = read_audio(file);
      for (const int channel : {0, 1}) stems.insert(stems.end(), stem[channel].begin(), stem[channel].end());
    }
    const double agreement = agreement_db(read_npy(cases / name / "expected.npy").values, stems);
    RecordProperty(name, fixed(agreement, 1));
    EXPECT_GT(agreement, 80) << name;
  }
}

TEST_F(Stems, OfARealSongRebuildIt) {
  const fs::path input = shared_path("audio/Joshua Morin - On the Run.ogg");
  SKIP_WITHOUT(input);
  succeed("-n builtin --float32 --filename {stem}.{ext}", {input});
  expect_to_rebuild(input, "separated/builtin");
  constexpr Frame kMinuteIn = 60 * 44100;
  const AudioBuffer mix(read_audio(input).view().frame_range(kMinuteIn, 44100));
  EXPECT_EQ(lag_of(read_audio(stems_in("separated/builtin")[2]).view().frame_range(kMinuteIn, 44100), mix),
            0);
}

TEST_F(Stems, OfARealSongsStartRebuildItWithAFullSizeScnet) {
  const fs::path input = shared_path("audio/Joshua Morin - On the Run.ogg");
  const fs::path model = case_path("scnet_small/scnet_small.ckpt");
  SKIP_WITHOUT(input);
  SKIP_WITHOUT(model);
  for (const std::string threads : {"1", "2"}) {
    succeed("--float32 --end 4 --filename {stem}.{ext} -j " + threads, {"-o", threads, "-n", model, input});
  }
  EXPECT_EQ(hashes_under(folder / "1"), hashes_under(folder / "2"));
  EXPECT_LT(max_difference(sum_of_files(stems_in("1/scnet_small")),
                           read_audio(input).view().frame_range(0, 4 * 44100)),
            kMinus100Decibels);
}

TEST_F(Stems, OfEveryRealFormatHaveTheDecodedLength) {
  SKIP_WITHOUT(shared_path("audio/formats"));
  std::vector<fs::path> inputs;
  for (const char* kind : {"audio/formats", "audio/stem-mp4"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(shared_path(kind))) {
      if (has_audio_extension(file) || has_video_extension(file)) inputs.push_back(file);
    }
  }
  ASSERT_EQ(inputs.size(), 25);
  succeed("-n builtin --float32 --filename {trackext}/{track}/{stem}.{ext}", {inputs.begin(), inputs.end()});
  for (const fs::path& input : inputs) {
    const fs::path track = input.stem().extension() == ".stem" ? input.stem().stem() : input.stem();
    expect_to_rebuild(input, "separated/builtin" / fs::path(input.extension().string().substr(1)) / track);
  }
  for (const char* kind : {"mp3", "mp4"}) {
    EXPECT_EQ(read_audio(folder / "separated/builtin" / kind / "sintel_1/bass.wav").frames(), 285'696);
  }
}

}  // namespace
}  // namespace unbraid::test
