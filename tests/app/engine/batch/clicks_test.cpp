#include "tests/support/clicks.h"

#include <random>

#include "dsp/base/text.h"
#include "tests/app/engine/batch/batch_fixture.h"

namespace unbraid::test {
namespace {

struct ClickKind {
  std::string extension;
  std::string codec;
  bool takes_picture = false;  // and with it stamps, so it can have an offset and holes
  /// In frames: the encoder's delay, where the container does not state it. FFmpeg 5 misstates Opus's in
  /// Matroska.
  int uncertainty = 0;
};

class ClicksInStems : public testing::TestWithParam<ClickKind> {};

TEST_P(ClicksInStems, LieAtTheirTimes) {
  BatchBench bench;
  bench.options.overwrite = true;
  const ClickKind& kind = GetParam();
  const std::string name = kind.extension + kind.codec;
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
  };
  for (int trial = 0; trial < (kind.takes_picture ? 3 : 1); ++trial) {
    const int rate = kind.codec == "libopus" ? 48000 : std::array{32000, 44100, 48000}[random() % 3];
    const std::vector<double> times{between(0.6, 0.9), between(1.1, 1.3), between(2.6, 2.9),
                                    between(3.2, 3.7)};
    std::string options = concat(trial == 2 ? kFlashes + "-c:v mpeg4 " : "", "-c:a ", kind.codec);
    const std::string hole =
        concat("aselect='not(between(t,", between(1.5, 1.8), ",", between(1.9, 2.4), "))'");
    if (trial == 1) options += concat(" -af ", hole);
    if (trial == 2)
      options +=
          concat(" -af ", hole, ",atrim=start=", between(0.1, 0.4), " -output_ts_offset ", between(1, 9000));
    SCOPED_TRACE(concat(rate, " Hz, ", options));
    const auto file =
        encode_with_ffmpeg(bench.folder / ("a." + kind.extension), clicks(rate, times), rate, options);

    ASSERT_EQ(bench.run({file}).done, 1);
    std::vector<double> found = find_clicks(sum_of_files(bench.events.back().outputs), rate);
    ASSERT_EQ(found.size(), times.size());
    // An unstated delay moves every click alike.
    const double most = static_cast<double>(kind.uncertainty) / rate;
    const double delay = std::clamp(found[0] - times[0], -most, most);
    for (double& time : found) time -= delay;
    EXPECT_THAT(found, are_near(times, 0.001));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Batch, ClicksInStems,
    testing::Values(ClickKind{"wav", "pcm_s24le"}, ClickKind{"aiff", "pcm_s16be"}, ClickKind{"caf", "alac"},
                    ClickKind{"flac", "flac"}, ClickKind{"wv", "wavpack"}, ClickKind{"mp3", "libmp3lame"},
                    ClickKind{"ogg", "libvorbis"}, ClickKind{"opus", "libopus"}, ClickKind{"m4a", "aac"},
                    ClickKind{"aac", "aac", false, 1024}, ClickKind{"ac3", "ac3", false, 256},
                    ClickKind{"mp4", "aac", true}, ClickKind{"mp4", "ac3", true},
                    ClickKind{"mp4", "libopus", true}, ClickKind{"mov", "alac", true},
                    ClickKind{"mkv", "flac", true}, ClickKind{"mkv", "pcm_s16le", true},
                    ClickKind{"mkv", "libopus", true, 312}, ClickKind{"mkv", "libvorbis", true},
                    ClickKind{"mkv", "aac", true, 1024}, ClickKind{"mkv", "libmp3lame", true, 1105},
                    ClickKind{"ts", "aac", true, 1024}, ClickKind{"ts", "mp2", true, 481},
                    ClickKind{"ts", "ac3", true, 256}, ClickKind{"mpg", "mp2", true, 481},
                    ClickKind{"asf", "wmav2", true, 2048}),
    [](const auto& test) { return test.param.extension + "_" + test.param.codec; });

}  // namespace
}  // namespace unbraid::test
