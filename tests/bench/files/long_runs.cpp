// Runs of the whole program that are too long for ctest, or are timed. Each prints what it measured.

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>

#include "dsp/io/audio_writer.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/eventually.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class LongRun : public CommandLine {
 protected:
  /// 16-bit stereo: five seconds of sound in every four minutes. Silence is cheap to separate.
  fs::path sparse_set(const std::string& name, int minutes) const {
    constexpr int kRate = 44100;
    const AudioBuffer sound = glide(2, 5 * kRate);
    const AudioBuffer quiet(2, 5 * kRate);
    File file = File::open_to_write(folder / name);
    const auto writer =
        open_writer(file, {{AudioFormat::flac, SampleDepth::int16}, {kRate, 2, Frame{minutes} * 60 * kRate}});
    for (int piece = 0; piece < 12 * minutes; ++piece) writer->write(piece % 48 == 0 ? sound : quiet);
    writer->finish();
    return file.path();
  }
};

TEST_F(LongRun, TwoHoursPeakAtTheMemoryOfFourMinutes) {
  const long song = succeed("-n builtin", {sparse_set("song.flac", 4)}).peak_kilobytes;
  const long set = succeed("-n builtin", {sparse_set("set.flac", 120)}).peak_kilobytes;
  std::printf("Peak memory: %ld kB for 4 minutes, %ld kB for 2 hours\n", song, set);
  EXPECT_LE(set, song * 11 / 10);
  EXPECT_EQ(probe_audio(folder / "separated/builtin/set/vocals.wav").seconds, 7200);
}

TEST_F(LongRun, AChainPeaksAtTheSameMemoryForFortyMinutesAsForFour) {
  const std::string chain = "-n builtin --then vocals=builtin --flac";
  const long song = succeed(chain, {sparse_set("song.flac", 4)}).peak_kilobytes;
  const long set = succeed(chain, {sparse_set("set.flac", 40)}).peak_kilobytes;
  std::printf("Peak memory of a chain: %ld kB for 4 minutes, %ld kB for 40\n", song, set);
  EXPECT_LE(set, song * 11 / 10);
}

TEST_F(LongRun, TenTimesTheFilesTakeAtMostElevenTimesAsLong) {
  const auto batch_of = [this](int count) {
    for (int index = 0; index < count; ++index)
      song(concat(count, '/', index % 50, '/', index, ".wav"), index, 4410 + index % 10);
    return seconds_of([&] { succeed(concat("-q -n builtin -o out", count, ' ', count)); });
  };
  const double few = batch_of(200);
  const double many = batch_of(2000);
  const double again = seconds_of([&] { succeed("-q -n builtin -o out2000 2000"); });
  std::printf("200 files: %.2f s. 2,000 files: %.2f s, and %.2f s to skip them all\n", few, many, again);
  EXPECT_LE(many, 11 * few);
  EXPECT_EQ(names_under(folder / "out2000").size(), 8000);
}

TEST_F(LongRun, CtrlCStopsWithinASecondAndLeavesNothing) {
  sparse_set("set.flac", 20);
  Process process(command("-n builtin --format stem --json set.flac"), folder.path());
  ASSERT_TRUE(
      eventually([&] { return process.out().find(R"("separating","fraction":0.1)") != std::string::npos; }));
  const double seconds = seconds_of([&] {
    process.signal(SIGINT);
    process.wait();
  });
  std::printf("Ctrl-C took %.2f s\n", seconds);
  EXPECT_LT(seconds, 1);
  EXPECT_FALSE(fs::exists(folder / "separated"));
}

TEST_F(LongRun, AWavPastFourGibibytesReadsBackWhole) {
  const AudioBuffer second = noise(2, 384000);
  const AudioShape shape{384000, 2, Frame{384000} * 1500};
  File file = File::open_to_write(folder / "huge.wav");
  const auto writer = open_writer(file, {kFloatWav, shape, {{{"TITLE", {"Set"}}}}});
  for (Frame done = 0; done < shape.frames; done += second.frames()) writer->write(second);
  writer->finish();
  EXPECT_GT(file.size(), std::int64_t{1} << 32);
  EXPECT_EQ(read_tags(file.path()).text("TITLE"), "Set");
  const DecodedAudio decoded = decode_audio(file.path());
  EXPECT_EQ(decoded.audio->shape(), shape);
  AudioBuffer last(2, second.frames());
  decoded.audio->read(shape.frames - last.frames(), last);
  EXPECT_EQ(max_difference(last, second), 0);
}

TEST_F(LongRun, AWholeSongRebuildsWithAFullSizeScnet) {
  const fs::path input = shared_path("audio/Joshua Morin - On the Run.ogg");
  const fs::path model = case_path("scnet_small/scnet_small.ckpt");
  SKIP_WITHOUT(input);
  SKIP_WITHOUT(model);
  Outcome outcome;
  const double seconds =
      seconds_of([&] { outcome = succeed("--float32 --filename {stem}.{ext}", {"-n", model, input}); });
  const double error = max_difference(sum_of_files(stems_in("separated/scnet_small")), read_audio(input));
  std::printf("%.1f s and %ld kB; the stems sum to within %.1f dBFS\n", seconds, outcome.peak_kilobytes,
              20 * std::log10(error));
  EXPECT_LT(error, 1e-5);
}

}  // namespace
}  // namespace unbraid::test
