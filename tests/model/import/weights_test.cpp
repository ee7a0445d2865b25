#include "model/weights/weights.h"

#include <gtest/gtest.h>

#include <ranges>

#include "dsp/os/atomic_file.h"
#include "model/import/import_model.h"
#include "model/import/weight_file.h"
#include "tests/model/import/checkpoint_writer.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid {

TEST(Weights, ATensorIsReadOnlyWhenALayerAsksForIt) {
  std::vector<std::string> read;
  NamedTensors tensors;
  for (const std::string name : {"heads.1.weight", "heads.10.weight", "heads.2.weight"}) {
    tensors[name] = {.shape = {1}, .read_bytes = [&read, name] {
                       read.push_back(name);
                       return std::string(4, '\0');
                     }};
  }
  const Weights heads = Weights(tensors, Precision::exact) / "heads";
  EXPECT_EQ(heads.shape_of("1.weight"), Shape{1});
  EXPECT_TRUE(heads.has_module("10"));
  EXPECT_FALSE(heads.has_module("3"));
  EXPECT_EQ(heads.values("2.weight", {1}), std::vector{0.0F});
  heads.skip("1");
  EXPECT_THAT([&] { heads.check_all_used(); }, test::fails_with("heads.10.weight", "no place"));
  heads.skip("10.weight");
  EXPECT_NO_THROW(heads.check_all_used());
  EXPECT_THAT(read, testing::ElementsAre("heads.2.weight"));
}

TEST(ModelFile, HalvesStayHalvesAndHashAsTheirFloatsDo) {
  const test::TemporaryFolder folder;
  std::string ones;
  for (int index = 0; index < 5000; ++index) ones += {'\0', '\x3c'};
  test::write_checkpoint(folder / "a.ckpt",
                         test::pickled_dictionary({{"t", test::pickled_tensor({5000}, 0, "HalfStorage")}}),
                         ones);
  write_model_file({"any", "{}", open_weight_file(folder / "a.ckpt").tensors}, folder / "a.safetensors");
  EXPECT_LT(std::filesystem::file_size(folder / "a.safetensors"), 11'000);

  const ModelFile floats{"any", "{}", {{"t", {{5000}, std::vector(5000, 1.0F)}}}};
  EXPECT_EQ(read_model_file(folder / "a.safetensors").hash(), floats.hash());
  EXPECT_EQ(read_model_header(folder / "a.safetensors").known_hash, floats.hash());
}

TEST(ModelFile, AnInstalledModelKnowsItsHashButAnImportedOneIsNotTakenAtItsWord) {
  const test::TemporaryFolder folder;
  const ModelFile old = open_model_file(test::fixture("models/version-1.safetensors"));
  EXPECT_EQ(old.known_hash, "");
  write_model_file(old, folder / "a.safetensors");
  EXPECT_EQ(open_model_file(folder / "a.safetensors").known_hash, old.hash());

  std::string bytes = test::contents_of(folder / "a.safetensors");
  bytes[bytes.size() - 4] ^= 1;
  write_file_atomically(folder / "a.safetensors", bytes);
  EXPECT_NE(import_file(folder / "a.safetensors", {}, nullptr).file.hash(), old.hash());
}

TEST(Checkpoint, TensorsThatShareAStorageAreReadInAnyOrder) {
  const test::TemporaryFolder folder;
  const NamedTensors tensors = read_model_file(test::fixture("models/version-1.safetensors")).tensors;
  std::string storage;
  const std::string state = test::pickled_state(tensors, "", storage);
  for (const bool compressed : {false, true}) {
    test::write_checkpoint(folder / "a.ckpt", state, storage, compressed);
    const NamedTensors opened = open_weight_file(folder / "a.ckpt").tensors;
    ASSERT_EQ(opened.size(), tensors.size());
    for (const auto& [name, tensor] : std::views::reverse(opened)) {
      EXPECT_THAT(tensor.values, testing::IsEmpty());
      EXPECT_EQ(tensor.read(), tensors.at(name).values) << name;
    }
  }
  test::write_checkpoint(folder / "a.ckpt", state, storage.substr(4));
  EXPECT_THAT([&] { open_weight_file(folder / "a.ckpt"); },
              test::fails_with("a.ckpt", "outside its storage"));
}

}  // namespace unbraid
