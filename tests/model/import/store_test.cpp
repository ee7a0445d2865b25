#include <gtest/gtest.h>

#include "dsp/base/content_hash.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"
#include "model/import/obtain.h"
#include "model/store/embedded.h"
#include "model/weights/model_file.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid {

TEST(ModelStore, AddsListsLoadsAndRemoves) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder / "models");
  const auto masked = test::fixture("networks/masked");
  EXPECT_EQ(add_model(store, masked / "model.ckpt", masked / "config.yaml", "duo").name, "duo");
  EXPECT_EQ(store.list().front().name, kBuiltinModel);
  EXPECT_EQ(store.list().back().name, "duo");

  const Model stored = obtain_model(store, {"duo"}).model;
  EXPECT_EQ(stored.layout().ids(), (std::vector<std::string>{"lead", "rest"}));
  EXPECT_EQ(
      stored.hash,
      obtain_model(store, {(masked / "model.safetensors").string(), masked / "config.yaml"}).model.hash);
  EXPECT_EQ(stored.hash, obtain_model(store, {store.path_of("duo").string()}).model.hash);

  store.remove("duo");
  EXPECT_THAT([&] { obtain_model(store, {"duo"}); },
              test::fails_with("duo", "builtin, best-vocals", "scnet-small"));
  EXPECT_THAT([&] { store.remove("duo"); }, test::fails_with("not installed"));
  EXPECT_THAT([&] { store.remove("../duo"); }, test::fails_with("cannot be the name"));
  EXPECT_THAT([&] { store.remove("builtin"); }, test::fails_with("part of the program"));
}

TEST(ModelStore, ANetworkOfTooManyStemsIsRefusedWithTheirNamesBeforeItIsFetched) {
  const test::TemporaryFolder folder;
  EXPECT_THAT([&] { obtain_model(ModelStore(folder.path()), {"mega-53"}); },
              test::fails_with("53 stems", "recipe", "accordion"));
}

TEST(ModelStore, RevisionsFollowTheWeightsOfBuiltinToo) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder.path());
  EXPECT_EQ(store.revision(kBuiltinModel), ContentHash().add(builtin_model_bytes()).hex());
  EXPECT_EQ(store.revision("mine"), std::nullopt);
  write_file_atomically(store.path_of("mine"), "first");
  const auto first = store.revision("mine");
  write_file_atomically(store.path_of("mine"), "second");
  EXPECT_NE(store.revision("mine"), first);
}

TEST(ModelStore, AFileNeverReplacesAnotherModelByAccident) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder.path());
  const auto adding = [&](const char* name) {
    return [&store, from = test::fixture("networks") / name] {
      add_model(store, from / "model.ckpt", from / "config.yaml");
    };
  };
  adding("plain")();
  EXPECT_NO_THROW(adding("plain")());
  EXPECT_THAT(adding("masked"), test::fails_with("another model is installed as model"));
}

TEST(ModelStore, AFileThatOnlySharesAPublishedNameReplacesNothing) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder / "models");
  const auto networks = test::fixture("networks");
  add_model(store, networks / "plain/model.ckpt", networks / "plain/config.yaml", kDefaultModel);
  std::filesystem::copy(networks / "masked/model.ckpt", folder / "scnet-small.ckpt");
  EXPECT_THAT([&] { add_model(store, folder / "scnet-small.ckpt", networks / "masked/config.yaml"); },
              test::fails_with("another model is installed as scnet-small"));
}

TEST(ModelStore, AFileCannotPoseAsAPublishedModel) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder / "models");
  const auto plain = test::fixture("networks/plain");
  std::filesystem::copy(plain / "model.ckpt", folder / "scnet-small.ckpt");
  EXPECT_THAT([&] { add_model(store, folder / "scnet-small.ckpt", plain / "config.yaml"); },
              test::fails_with("not the published scnet-small"));
  EXPECT_FALSE(store.is_installed(kDefaultModel));
}

TEST(ModelStore, AddedModelsOutliveTheCache) {
  const ModelStore store;
  const auto plain = test::fixture("networks/plain");
  add_model(store, plain / "model.ckpt", plain / "config.yaml", "new");
  create_folders(cache_folder() / "models");
  std::filesystem::copy(test::fixture("models/version-1.safetensors"),
                        cache_folder() / "models/old.safetensors");
  const std::string hash = store.load("old").hash;
  std::filesystem::remove_all(cache_folder());
  EXPECT_TRUE(store.is_installed("new"));
  EXPECT_EQ(store.load("old").hash, hash);
}

TEST(ModelStore, SharesLoadedWeightsUntilTheyAreReplaced) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder.path());
  const auto install = [&](const char* kind) {
    const auto from = test::fixture("networks") / kind;
    add_model(store, from / "model.ckpt", from / "config.yaml", "mine");
  };
  install("plain");
  store.save("both", Combination{{"builtin"}, {{"vocals", "mine"}}}.recipe());
  const Model first = store.load("mine");
  const auto revision = store.revision("both");
  EXPECT_EQ(ModelStore(folder.path()).load("both").networks.at(1).network, first.networks.at(0).network);
  install("masked");
  EXPECT_NE(store.load("mine").hash, first.hash);
  EXPECT_NE(store.revision("both"), revision);
}

TEST(ModelStore, ADamagedDefaultModelFallsBackAndSaysHowToMendIt) {
  const test::TemporaryFolder folder;
  const ModelStore store(folder.path());
  write_file_atomically(store.path_of(kDefaultModel), "rubbish");
  EXPECT_THAT(obtain_model(store, {}).notice, testing::HasSubstr("models remove scnet-small"));
}

TEST(ModelFile, Version1StillOpensAndGivesTheSameStems) {
  const Model model = ModelStore(test::fixture("models")).load("version-1", Precision::exact);
  EXPECT_EQ(model.hash, "d7152ea157479149f7d228a19d7e2eba");
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  EXPECT_GT(test::agreement_db(
                test::read_npy_audio(test::fixture("networks/masked/expected.npy")),
                test::separate_all(model.only_network()->network, mix, {.split = false, .raw = true})),
            100);
}

TEST(ModelFile, ANewerVersionIsRefused) {
  EXPECT_THAT([] { to_model_file({{{"unbraid_model", "2"}}, {}}); },
              test::fails_with("format 2", "newer Unbraid"));
}

}  // namespace unbraid
