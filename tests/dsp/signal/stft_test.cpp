#include "dsp/signal/stft.h"

#include <gtest/gtest.h>

#include "tests/support/signals.h"

namespace unbraid {

TEST(Stft, PutsAToneInItsBin) {
  const Stft stft(std::vector(4096, 1.0F), 1024, 2048, 1.0F / 64);
  RealFft fft(4096);
  stft.analyse(test::tone(1, 20'000, 100, 4096, 1)[0], 5, Edge::reflect, fft);
  EXPECT_NEAR(std::abs(fft.bins()[100]), 2048.0 / 64, 1e-4);
  EXPECT_NEAR(std::abs(fft.bins()[101]), 0, 1e-4);
}

TEST(Stft, ReflectsWithoutRepeatingTheEnds) {
  std::vector<Index> mirrored;
  for (Index position = -4; position < 7; ++position) mirrored.push_back(reflect_index(position, 3));
  EXPECT_EQ(mirrored, (std::vector<Index>{0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2}));
}

TEST(Stft, OverlapAddUndoesAnalysisToTheLastSample) {
  ThreadPool pool(3);
  for (const Index length : {1, 63, 1000, 5001}) {
    for (const auto& window : {hann_window(256), std::vector(256, 1.0F)}) {
      const Stft stft(window, 64, 128, 0.25F);
      const std::vector<float> signal = test::random_values(length, 1);
      std::vector<float> result(length);
      const Index columns = length / 64 + 2;
      stft.for_each_column(columns, {&pool}, [&](Index t, int) {
        RealFft fft(256);
        stft.analyse(signal, t, Edge::reflect, fft);
        stft.overlap_add(fft, t, columns, result);
      });
      EXPECT_GT(test::agreement_db(signal, result), 110) << length;
    }
  }
}

TEST(Stft, OverlapAddUndoesAnalysisWithAHopThatDoesNotDivideTheWindow) {
  ThreadPool pool(3);
  const std::vector<float> signal = test::random_values(3001, 1);
  for (const Index hop : {23, 55, 100}) {
    const Stft stft(std::vector(256, 1.0F), hop, 128);
    std::vector<float> result(signal.size());
    const Index columns = std::ssize(signal) / hop + 1;
    stft.for_each_column(columns, {&pool}, [&](Index t, int) {
      RealFft fft(256);
      stft.analyse(signal, t, Edge::reflect, fft);
      stft.overlap_add(fft, t, columns, result);
    });
    EXPECT_GT(test::agreement_db(signal, result), 110) << hop;
  }
}

}  // namespace unbraid
