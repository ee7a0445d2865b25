#include "app/engine/track/cache_limit.h"
#include "app/plugin/core/exports.h"
#include "model/store/model_store.h"
#include "model/weights/model_file.h"
#include "tests/app/plugin/core/host.h"
#include "tests/support/gain_shelf.h"

namespace unbraid::test {
namespace {

class CaptureModels : public PluginTest {
 protected:
  void capture(Host& host, unsigned seed = 1) {
    song_ = noise(2, 20'000, seed);
    host.play(song_);
    host.settle();
  }

  AudioBuffer song_;
  ScopedVariable config_{"XDG_CONFIG_HOME", (folder_ / "config").string()};
};

TEST_F(CaptureModels, AnyRecipeReachesTheBusesByRole) {
  const GainShelf shelf;
  const std::map<std::string, Model> models{
      {"builtin", model_of("builtin", models_.builtin)},
      {"capitals", shelf.model({"Four"}, {})},
      {"six", shelf.model({"six"}, {})},
      {"chain", shelf.model({"four", "Four"}, {{"vocals", "kit"}, {"drums", "six"}})}};
  Host host(
      [&](const std::string& name) {
        return std::make_shared<LazyModel>(name, [&, name] { return models.at(name); });
      },
      Mode::capture);
  capture(host);
  for (const auto& [name, shares] : {std::pair{"capitals", std::array{0.3F, 0.4F, 0.1F, 0.2F}},
                                     {"six", {0.1F, 0.1F, 0.6F, 0.2F}},
                                     {"chain", {0.2F, 0.3F, 0.2F, 0.3F}}}) {
    host.engine().set_model(name);
    host.settle();
    const AudioBuffer buses = host.bounce(song_).stems;
    for (int bus = 0; bus < kStems; ++bus)
      EXPECT_LT(max_difference(buses.view().channel_range(2 * bus, 2), scaled(song_, shares[bus])), kNull)
          << name;
  }
}

TEST_F(CaptureModels, AReplacedModelIsLoadedAgainAndItsOldStemsKeepTheirOwnPath) {
  const ModelStore store;
  store.install("mine", read_model_file(fixture("models/version-1.safetensors")));
  Host host(shared_model, Mode::capture);
  host.engine().set_model("mine");
  capture(host);
  const Takes old = *host.engine().status().takes;
  const std::filesystem::path old_path = handed_out_path(old, "bass");

  store.install("mine", read_model_file(fixture("networks/masknet/model.safetensors")));
  EXPECT_EQ(handed_out_path(old, "bass"), old_path);
  host.engine().set_model("mine");
  host.settle();
  const Takes fresh = *host.engine().status().takes;
  EXPECT_NE(fresh.at(0)->model()->get().hash, old.at(0)->model()->get().hash);
  EXPECT_NE(handed_out_path(fresh, "bass"), old_path);
}

TEST_F(CaptureModels, KeepsToTheEditorsCacheLimit) {
  const auto bytes_after = [this](unsigned seed) {
    Host host(models_.finder(), Mode::capture);
    capture(host, seed);
    return StemCache().bytes_used();
  };
  const std::int64_t one_song = bytes_after(1);
  EXPECT_EQ(bytes_after(2), 2 * one_song);
  store_stem_cache_limit(one_song);
  EXPECT_EQ(bytes_after(3), one_song);
}

}  // namespace
}  // namespace unbraid::test
