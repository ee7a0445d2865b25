#include <gtest/gtest.h>

#include "model/htdemucs/config.h"
#include "model/import/htdemucs_import.h"
#include "model/import/mdx23c_import.h"
#include "model/mdx23c/config.h"
#include "model/store/families.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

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

}  // namespace unbraid
