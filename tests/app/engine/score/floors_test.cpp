// The shipped weights, through the engine, on real music that they were never trained on.

#include <gtest/gtest.h>

#include <algorithm>

#include "app/engine/score/score.h"
#include "app/engine/voices/hearing.h"
#include "dsp/io/decoder.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

/// At the threshold where as large a share of the same voices is missed as of other voices is accepted.
double equal_error_rate(const std::vector<double>& same, const std::vector<double>& other) {
  double best = 1;
  for (const double threshold : same) {
    const auto share_below = [threshold](const std::vector<double>& scores) {
      return static_cast<double>(
                 std::ranges::count_if(scores, [&](double score) { return score < threshold; })) /
             static_cast<double>(scores.size());
    };
    best = std::min(best, std::max(share_below(same), 1 - share_below(other)));
  }
  return best;
}

TEST(Floors, TheBuiltInModelScoresOnEveryStem) {
  const std::filesystem::path songs = shared_path("audio/multitrack");
  SKIP_WITHOUT(songs);
  const Model model = load_builtin_model();
  ThreadPool pool(2);
  std::vector<SongScore> scores;
  for (const char* song : {"Reggae", "Rock", "Rockabilly"})
    scores.push_back(score_song(songs / song, model, {}, {&pool}));
  // dB, as drums, bass, other and vocals: about half a decibel under the weights' own.
  constexpr std::array kFloors{3.2, 9.3, 6.1, 9.1};
  const StemScores medians = median_scores(scores);
  for (std::size_t stem = 0; stem < kFloors.size(); ++stem)
    EXPECT_GT(medians[stem].value().sdr, kFloors[stem]) << model.layout().stems()[stem].id;
}

TEST(Floors, TheBuiltInEncoderTellsSingersApart) {
  const std::filesystem::path songs = shared_path("audio/multitrack");
  SKIP_WITHOUT(songs);
  const voices::Listener listener{load_builtin_encoder()};
  std::vector<std::pair<std::filesystem::path, voices::StyleVector>> clips;
  for (const std::filesystem::path& song : find_scorable_songs(songs)) {
    if (!std::filesystem::exists(song / "vocals.flac")) continue;
    const std::shared_ptr<AudioSource> vocals = decode_audio(song / "vocals.flac").audio;
    const Frame length = 3 * Frame{vocals->shape().rate};
    for (Frame start = 0; start + length <= std::min(vocals->shape().frames, 5 * length); start += length) {
      SourceRange clip(*vocals, start, length);
      if (scan_profile(clip).rms < 0.01) continue;
      if (const auto style = voices::style_of({clip}, listener)) clips.emplace_back(song, *style);
    }
  }
  std::vector<double> same;
  std::vector<double> other;
  for (std::size_t first = 0; first < clips.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second)
      (clips[first].first == clips[second].first ? same : other)
          .push_back(voices::similarity(clips[first].second, clips[second].second));
  }
  ASSERT_GT(same.size(), 30);
  EXPECT_LT(equal_error_rate(same, other), 0.15);  // it is 0.11
}

}  // namespace
}  // namespace unbraid::test
