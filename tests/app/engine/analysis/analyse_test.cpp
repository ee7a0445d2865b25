#include "app/engine/analysis/analyse.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "dsp/analysis/interpret.h"
#include "dsp/analysis/loudness.h"
#include "dsp/base/error.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/user_folders.h"
#include "tests/support/errors.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

constexpr int kRate = analysis::kListeningRate;

/// Bursts of noise in the first channel. The first of every `meter` is louder.
AudioBuffer metronome(int channels, const std::vector<double>& beats, std::size_t meter) {
  AudioBuffer audio(channels, static_cast<Frame>((beats.back() + 0.3) * kRate));
  const std::vector<float> burst = random_values(kRate / 20, 1, 0.1F);
  for (std::size_t beat = 0; beat < beats.size(); ++beat) {
    const std::span<float> hit = audio[0].subspan(std::lround(beats[beat] * kRate));
    for (std::size_t frame = 0; frame < burst.size(); ++frame)
      hit[frame] =
          (beat % meter == 0 ? 3.0F : 1.0F) * burst[frame] * std::exp(-static_cast<float>(frame) / 200);
  }
  return audio;
}

/// `bpm_at` is given the time in seconds.
std::vector<double> beats_until(double seconds, FunctionRef<double(double)> bpm_at) {
  std::vector<double> beats{0.3};
  while (beats.back() < seconds) beats.push_back(beats.back() + 60 / bpm_at(beats.back()));
  return beats;
}

BeatGrid grid_of_drums(const std::vector<double>& beats, std::size_t meter = 4) {
  BufferSource parts(metronome(4, beats, meter), kRate);
  BeatGrid grid = analysis::interpret(analysis::extract_features(parts, 0.03)).grid;
  grid.validate();
  return grid;
}

auto is_within(double seconds, const std::vector<double>& beats) {
  return testing::Pointwise(testing::DoubleNear(seconds), beats);
}

TEST(Beats, ASteadyTempoIsOneExactNumber) {
  for (const double bpm : {72.0, 97.5, 123.45, 128.0, 160.0}) {
    const std::vector<double> beats = beats_until(40, [bpm](double) { return bpm; });
    const BeatGrid grid = grid_of_drums(beats);
    EXPECT_TRUE(grid.steady);
    EXPECT_DOUBLE_EQ(grid.bpm, bpm);
    EXPECT_THAT(grid.beats, is_within(0.002, beats)) << bpm;
  }
}

TEST(Beats, FollowADriftingTempo) {
  const std::vector<double> beats = beats_until(40, [](double time) { return 110 + 5 * std::sin(time / 5); });
  const BeatGrid grid = grid_of_drums(beats);
  EXPECT_FALSE(grid.steady);
  EXPECT_THAT(grid.beats, is_within(0.003, beats));
}

TEST(Beats, FollowAJumpToAnotherTempo) {
  const std::vector<double> beats = beats_until(60, [](double time) { return time < 30 ? 100.0 : 137.0; });
  EXPECT_THAT(grid_of_drums(beats).beats, is_within(0.025, beats));
}

TEST(Beats, CarryOnThroughABreak) {
  const std::vector<double> beats = beats_until(40, [](double) { return 124.0; });
  std::vector<double> played = beats;
  played.erase(played.begin() + 32, played.begin() + 48);
  EXPECT_THAT(grid_of_drums(played).beats, is_within(0.002, beats));
}

TEST(Beats, AccentsGiveTheMeter) {
  const std::vector<double> beats = beats_until(30, [](double) { return 116.0; });
  for (const int meter : {3, 4, 5, 7}) {
    const BeatGrid grid = grid_of_drums(beats, meter);
    ASSERT_EQ(grid.meter, meter);
    EXPECT_EQ(std::ssize(grid.downbeats), ceil_div(std::ssize(beats), meter));
    for (const int beat : grid.downbeats) EXPECT_EQ(beat % meter, 0);
  }
}

TEST(Beats, HitsAtRandomHaveNoTempo) {
  std::mt19937 random(1);
  const auto any_tempo = [&random](double) { return 60'000.0 / static_cast<double>(80 + random() % 700); };
  EXPECT_TRUE(grid_of_drums(beats_until(40, any_tempo), 1).empty());
}

TEST(Beats, ANetworksPeaksBecomeBeatsAndBars) {
  std::vector<float> beat_odds(200, -5);
  std::vector<float> downbeat_odds = beat_odds;
  for (const int place : {10, 11, 35, 60, 85, 110, 135, 160}) beat_odds[place] = 4;
  beat_odds[62] = 3;    // beside a higher one
  beat_odds[185] = -1;  // unlikely
  for (const int place : {8, 12, 88, 159}) downbeat_odds[place] = 2;
  const auto [beats, bars] = analysis::pick_beats(beat_odds, downbeat_odds, analysis::kFrameRate / 2);
  EXPECT_THAT(beats.frames, is_within(1e-9, {20, 70, 120, 170, 220, 270, 320}));
  EXPECT_THAT(bars.downbeats, ElementsAre(0, 3, 6));
  EXPECT_EQ(bars.meter, 3);
}

// EBU Tech 3341's first case: a stereo sine of 1 kHz at -23 dBFS reads -23 LUFS.
TEST(Loudness, IsTheStandardsAtAnyRate) {
  for (const int rate : {44'100, 48'000, 96'000}) {
    BufferSource source(tone(2, 2 * rate, 1000, rate, std::pow(10.0F, -23.0F / 20)), rate);
    const Loudness loudness = measure_loudness(source);
    EXPECT_NEAR(loudness.lufs.value(), -23, 0.05);
    EXPECT_NEAR(loudness.true_peak.value(), -23, 0.05);
  }
}

TEST(Analyse, SilenceHasNothing) {
  BufferSource song(AudioBuffer(2, kRate), kRate);
  EXPECT_EQ(analyse_song(song, scan_profile(song)), Analysis{});
}

TEST(Analyse, AFewSamplesHaveNoTempoAndNoKey) {
  for (const Frame frames : {1, 2, 300, 3000}) {
    BufferSource song(noise(1, frames), kRate);
    const Analysis analysis = analyse_song(song, scan_profile(song));
    EXPECT_TRUE(analysis.grid.empty());
    EXPECT_FALSE(analysis.key);
  }
}

TEST(Analyse, ChannelsThatCancelAreStillHeard) {
  AudioBuffer audio = metronome(2, beats_until(5, [](double) { return 120.0; }), 4);
  add(audio.view().channel_range(0, 1), audio.view().channel_range(1, 1), -1);
  BufferSource song(audio, kRate);
  EXPECT_EQ(analyse_song(song, scan_profile(song)).grid.bpm, 120);
}

TEST(Analyse, KeepsOnlyAWholeAnswerAndMendsADamagedOne) {
  BufferSource song(metronome(1, beats_until(3, [](double) { return 130.0; }), 4), kRate);
  const Profile profile = scan_profile(song);
  const std::stop_source stop;
  Analyser stopping{.workers = {.stop = stop.get_token()}};
  stopping.on_progress = [source = stop](double) mutable { source.request_stop(); };
  EXPECT_THROW(analyse_song(song, profile, stopping), Error);
  EXPECT_FALSE(cached_analysis(profile));

  const Analysis analysis = analyse_song(song, profile);
  EXPECT_EQ(cached_analysis(profile), analysis);
  for (const auto& entry : entries_of(cache_folder() / "analysis")) write_file_atomically(entry, "{");
  EXPECT_FALSE(cached_analysis(profile));
  ThreadPool pool(3);
  EXPECT_EQ(analyse_song(song, profile, {.workers = {.pool = &pool}}), analysis);
  EXPECT_EQ(cached_analysis(profile), analysis);
}

TEST(Analyse, ListensToTheStemsThatItIsGiven) {
  BufferSource song(metronome(1, beats_until(6, [](double) { return 100.0; }), 4), kRate);
  BufferSource stems(metronome(4, beats_until(6, [](double) { return 125.0; }), 4), kRate);
  EXPECT_EQ(analyse_song(song, scan_profile(song), {.stems = &stems}).grid.bpm, 125);
}

TEST(Analyse, RefusesASongPastTheLimitUnheard) {
  BufferSource second(AudioBuffer(1, kRate), kRate);
  SourceRange song(second, 0, Frame{kRate} * (kMaxAnalysisHours * 3600 + 1));
  EXPECT_THAT([&] { analyse_song(song, {}); }, fails_with("the limit is 6 hours"));
}

}  // namespace
}  // namespace unbraid::test
