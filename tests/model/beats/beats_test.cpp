#include <gmock/gmock.h>

#include "model/beats/beat_network.h"
#include "model/import/beat_weights.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/npy.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

// The input is repeated for 32 s, which takes two chunks.
TEST(BeatNetwork, GivesWhatItsMakersPackageGives) {
  constexpr Frame kRepeats = 280;
  const AudioBuffer once = read_npy_audio(fixture("networks/input.npy"));
  AudioBuffer audio(1, kRepeats * once.frames());
  for (Frame frame = 0; frame < audio.frames(); ++frame) audio[0][frame] = once[0][frame % once.frames()];
  BufferSource song(std::move(audio), beats::kRate);

  const BeatOdds odds =
      BeatNetwork(import_beat_weights(fixture("networks/beat-this/model.ckpt"))).listen(song);
  const AudioBuffer expected = read_npy_audio(fixture("networks/beat-this/expected.npy"));
  EXPECT_GT(agreement_db(expected[0], odds.beat), 90);
  EXPECT_GT(agreement_db(expected[1], odds.downbeat), 90);
}

TEST(BeatNetwork, RefusesOtherWeights) {
  EXPECT_THAT([] { import_beat_weights(fixture("networks/plain/model.ckpt")); },
              fails_with("model.ckpt: is not a Beat This! model"));
  ModelFile file = import_beat_weights(fixture("networks/beat-this/model.ckpt"));
  file.tensors["transformer_blocks.extra"] = {.shape = {1}, .values = {0}};
  EXPECT_THAT([&] { return BeatNetwork(file).hash(); }, fails_with("transformer_blocks.extra"));
  file.tensors.erase("frontend.linear.bias");
  EXPECT_THAT([&] { return BeatNetwork(file).hash(); }, fails_with("frontend.linear.bias"));
}

}  // namespace
}  // namespace unbraid::test
