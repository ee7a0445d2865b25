#include <gtest/gtest.h>

#include "model/htdemucs/config.h"
#include "model/import/htdemucs_import.h"
#include "model/import/import_model.h"
#include "model/import/mdx23c_import.h"
#include "model/mdx23c/config.h"
#include "model/store/families.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

htdemucs::Config with_keywords(std::string_view more,
                               const std::string& class_name = "demucs.htdemucs.HTDemucs") {
  nlohmann::json keywords{{"sources", {"drums", "bass", "other", "vocals"}}};
  keywords.update(nlohmann::json::parse(more));
  return htdemucs::Config::from_json(read_htdemucs_config({{}, nullptr, class_name, keywords}).json);
}

/// The config of a fixture, with one piece of its text replaced.
Yaml edited_yaml(const std::string& name, std::string_view from, std::string_view to) {
  std::string text = test::contents_of(test::fixture("networks") / name / "config.yaml");
  return Yaml(text.replace(text.find(from), from.size(), to));
}

}  // namespace

TEST(HtdemucsImport, ReadsTheSegmentAsDemucsRoundsIt) {
  EXPECT_EQ(with_keywords(R"({"segment": {"numerator": 39, "denominator": 5}})").chunk_frames, 343'980);
  EXPECT_EQ(with_keywords(R"({"segment": {"numerator": 10, "denominator": 11}})").chunk_frames, 40'090);
  EXPECT_EQ(with_keywords(R"({"segment": 2, "samplerate": 48000})").chunk_frames, 96'000);
}

TEST(HtdemucsImport, RefusesAVariantByItsKeyword) {
  for (const auto& [keywords, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"cac": false})", "cac = false"},
           {R"({"multi_freqs": [0.25]})", "multi_freqs = [0.25]"},
           {R"({"norm_starts": 2})", "norm_starts = 2"},
           {R"({"t_emb": "cape"})", "t_emb = \"cape\""},
           {R"({"t_sparse_self_attn": true})", "t_sparse_self_attn"},
           {R"({"t_gelu": false})", "t_gelu"},
           {R"({"channels_time": 32})", "channels_time"},
           {R"({"growth": 1.5})", "growth = 1.5"},
           {R"({"invented": 1})", "invented"},
           {R"({"depth": 5, "norm_starts": 5})", "branches merge"},
           {R"({"t_heads": 7})", "heads"},
           {R"({"channels": 1e300})", "channels"},
           {R"({"channels": 1024, "segment": 60})", "memory"},
           {R"({"segment": {"numerator": 1, "denominator": 0}})", "segment"},
           {R"({"segment": "long"})", "keywords"},
           {R"({"sources": []})", "stems"}}) {
    EXPECT_THAT([text = keywords] { with_keywords(text); }, test::fails_with(cause)) << keywords;
  }
  EXPECT_THAT([] { with_keywords("{}", "fork.Other"); }, test::fails_with("fork.Other"));
  EXPECT_THAT([] { read_htdemucs_config({{}}); }, test::fails_with("--config"));
  const Yaml subbands = edited_yaml("htdemucs-msst", "num_subbands: 1", "num_subbands: 4");
  EXPECT_THAT([&] { read_htdemucs_config({{}, &subbands}); }, test::fails_with("num_subbands"));
}

TEST(Mdx23cImport, AModelWithATargetGivesThatAndNamesTheRest) {
  const Yaml yaml = Yaml::from_file(test::fixture("networks/mdx23c-target/config.yaml"));
  const NetworkInfo info = family_of(mdx23c::kArchitecture).describe(read_mdx23c_config({{}, &yaml}).json);
  EXPECT_EQ(info.stems, std::vector<std::string>{"Vocals"});
  EXPECT_EQ(info.remainder, "Instrumental");
}

TEST(Mdx23cImport, RefusesAVariantByItsSetting) {
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"InstanceNorm", "GroupNorm4", "model.norm = GroupNorm4"},
           {"gelu", "elu1.0", "model.act = elu1.0"},
           {"num_channels: 2", "num_channels: 1", "audio.num_channels = 1"},
           {"growth: 4", "growth: 4, heads: 2", "model.heads"},
           {"growth: 4,", "", "model.growth is missing"},
           {"dim_f: 64", "dim_f: 60", "dim_f"},
           {"scale: [2, 2]", "scale: [2, 0]", "scale"},
           {"num_scales: 2", "num_scales: 99", "num_scales"}}) {
    const Yaml yaml = edited_yaml("mdx23c", from, to);
    EXPECT_THAT([&] { read_mdx23c_config({{}, &yaml}); }, test::fails_with(cause)) << to;
  }
}

TEST(DemucsAndMdx, InstalledConfigsKeepTheirFields) {
  const std::string demucs =
      R"({"bottom_channels":64,"channels":16,"chunk_frames":9000,"cross_first":true,"dconv_depth":1,)"
      R"("dconv_mode":2,"depth":2,"embedding_gain":1.5,"fft_size":512,"growth":3,"heads":4,"layers":2,)"
      R"("max_period":99.0,"overlap":0.5,"position_gain":0.5,"rate":48000,"stems":["a"],"track_normalised":false})";
  const std::string mdx =
      R"({"bins":96,"blocks":1,"bottleneck_factor":2,"channels":8,"chunk_frames":900,"fft_size":256,"growth":4,)"
      R"("hop":50,"overlap":0.5,"rate":48000,"remainder":"b","scale":[1,3],"scales":1,"stems":["a"],"subbands":2,)"
      R"("track_normalised":true})";
  EXPECT_EQ(htdemucs::Config::from_json(demucs).to_json(), demucs);
  EXPECT_EQ(mdx23c::Config::from_json(mdx).to_json(), mdx);
}

TEST(DemucsAndMdx, ADamagedConfigIsRefusedOrRunsToFiniteStems) {
  const auto values = nlohmann::json::parse(
      R"([-1, 0, 1, 2, 3, 5, 8, 16, 64, 333, 1024, 0.5, 1e18, 9223372036854775807, true, null, "x", [], [1, 4], {}])");
  for (const auto& [folder, name] : {std::pair{"htdemucs", "model.th"}, {"mdx23c", "model.ckpt"}}) {
    ModelFile file = import_file(test::fixture("networks") / folder / name, {}, nullptr).file;
    const nlohmann::json sound = nlohmann::json::parse(file.config);
    int ran = 0;
    for (std::size_t trial = 0; trial < sound.size() * values.size(); ++trial) {  // each value in each field
      nlohmann::json damaged = sound;
      *std::next(damaged.begin(), trial / values.size()) = values[trial % values.size()];
      file.config = damaged.dump();
      std::shared_ptr<const Network> network;
      try {
        network = family_of(file.architecture).build(file, {});
      } catch (const Error&) {
        continue;
      }
      const AudioBuffer mix = test::noise(2, std::min<Frame>(network->info().chunk_frames, 500));
      AudioBuffer stems(2 * static_cast<int>(network->info().stems.size()), mix.frames());
      Workspace workspace;
      network->separate(mix, stems, workspace);
      EXPECT_LT(test::max_difference(stems, AudioBuffer(stems.channels(), stems.frames())), 1e9)
          << file.config;
      ++ran;
    }
    EXPECT_GT(ran, 10) << folder;
  }
}

}  // namespace unbraid
