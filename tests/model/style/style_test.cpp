#include <gtest/gtest.h>

#include <numeric>

#include "model/store/voice_encoder.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

Tensor whole_mel(const AudioBuffer& audio, Workspace& workspace) {
  BufferSource source(audio, style::kRate);
  const std::vector<float> powers = style::mel_powers(source);
  std::vector<Index> columns(powers.size() / style::kMelBands);
  std::iota(columns.begin(), columns.end(), 0);
  return style::log_mel(powers, columns, 1, workspace);
}

TEST(FrontEnd, TheMelIsTorchaudios) {
  Workspace workspace;
  const Tensor mel = whole_mel(read_npy_audio(fixture("networks/input.npy")), workspace);
  const Array<float> expected = read_npy(fixture("networks/mel.npy"));
  ASSERT_EQ(expected.shape, (std::vector{mel.height, mel.width}));
  for (Index band = 0; band < mel.height; ++band) {
    for (Index x = 0; x < mel.width; ++x)
      ASSERT_NEAR(*mel.at(band, x), expected.values[band * mel.width + x], 1e-3) << band << ", " << x;
  }
}

TEST(FrontEnd, TrimsWhatLies30DecibelsDown) {
  const auto length_with_ends_at = [](float amplitude) {
    AudioBuffer audio = tone(1, 100 * 512, 375, style::kRate, amplitude);
    copy(tone(1, 40 * 512, 375, style::kRate, 1), audio.view().frame_range(20 * 512, 40 * 512));
    BufferSource source(audio, style::kRate);
    return style::trimmed(source).shape().frames;
  };
  EXPECT_EQ(length_with_ends_at(0.03F), 43 * 512);  // every frame of 2048 that reaches the loud part
  EXPECT_EQ(length_with_ends_at(0.05F), 100 * 512);
}

TEST(StyleEncoder, RunsFrom65Frames) {
  Workspace workspace;
  const VoiceEncoder encoder = load_builtin_encoder();
  const Tensor mel = whole_mel(noise(1, 64 * style::kHop), workspace);
  EXPECT_EQ(encoder.network->encode(mel, workspace).size(), 256);
  EXPECT_THAT([&] { encoder.network->encode(mel.column_range(0, 64), workspace); }, fails_with("65"));
}

TEST(StyleEncoder, DoesNotDependOnTheThreads) {
  ThreadPool pool(3);
  Workspace alone;
  Workspace shared({&pool});
  const VoiceEncoder encoder = load_builtin_encoder();
  const Tensor mel = whole_mel(noise(1, 333 * style::kHop), alone);
  EXPECT_EQ(encoder.network->encode(mel, alone), encoder.network->encode(mel, shared));
}

}  // namespace
}  // namespace unbraid::test
