#include "model/import/importers.h"

#include <gtest/gtest.h>

#include "dsp/os/atomic_file.h"
#include "model/import/import_model.h"
#include "model/import/msst.h"
#include "model/import/scnet_yaml.h"
#include "model/import/weight_file.h"
#include "model/scnet/config.h"
#include "model/store/families.h"
#include "tests/model/import/checkpoint_writer.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

using test::pickled_dictionary;
using test::pickled_text;
using testing::HasSubstr;

class Importing : public testing::Test {
 protected:
  scnet::Config scnet_config(const std::string& text) const {
    write_file_atomically(folder / "given.yaml", text);
    return scnet::Config::from_json(read_scnet_yaml(folder / "given.yaml"));
  }

  const test::TemporaryFolder folder;
  const std::filesystem::path checkpoint = test::fixture("networks/masked/model.ckpt");
  const std::filesystem::path yaml = test::fixture("networks/masked/config.yaml");
  const ModelFile original = import_file(checkpoint, yaml, nullptr).file;
};

TEST_F(Importing, ATrainersPrefixAndItsMillionsOfLossesArePassedOver) {
  std::string epoch = "](";
  for (int step = 0; step < 1000; ++step) epoch += test::pickled_real(0.5);
  std::map<std::string, std::string> losses;
  for (int index = 0; index < 2500; ++index) losses[concat("epoch_", index)] = epoch + 'e';
  std::string storage;
  const std::string state = test::pickled_state(original.tensors, "model.network.module.", storage);
  test::write_checkpoint(
      folder / "last.ckpt",
      pickled_dictionary({{"all_losses", pickled_dictionary(losses)}, {"state_dict", state}}), storage);
  EXPECT_EQ(import_file(folder / "last.ckpt", yaml, nullptr).file.hash(), original.hash());
}

TEST_F(Importing, AYamlBesideTheCheckpointIsUsedOnlyIfItCannotBeAnothers) {
  const auto importing = [&] { return import_file(folder / "Duo.ckpt", {}, nullptr); };
  std::filesystem::copy(checkpoint, folder / "Duo.ckpt");
  write_file_atomically(folder / "config.yaml", "services: {web: 1}");
  EXPECT_THAT(importing, test::fails_with("--config"));
  write_file_atomically(folder / "config.yaml", test::contents_of(yaml));
  EXPECT_THAT(importing().notice, HasSubstr("config.yaml"));
  write_file_atomically(folder / "trio.ckpt", "");
  EXPECT_THAT(importing, test::fails_with("--config"));
  std::filesystem::copy(yaml, folder / "duo.yml");
  EXPECT_EQ(importing().file.hash(), original.hash());
}

TEST_F(Importing, AYamlThatDiffersFromAPublishedFilesConfigWinsAndSaysWhere) {
  const CatalogueEntry entry{.name = "duo", .architecture = "scnet", .config = original.config};
  EXPECT_EQ(import_file(checkpoint, yaml, &entry).notice, "");
  write_file_atomically(folder / "other.yaml", test::contents_of(yaml) + "  normalize: True\n");
  const ImportedFile imported = import_file(checkpoint, folder / "other.yaml", &entry);
  EXPECT_THAT(imported.notice, testing::AllOf(HasSubstr("published duo"), HasSubstr("track_normalised")));
  EXPECT_TRUE(scnet::Config::from_json(imported.file.config).track_normalised);
}

TEST_F(Importing, OtherFamiliesAreRefusedByNameEvenWithAConfig) {
  const std::map<std::string, std::string> names{{"tencoder.0.conv.weight", "Demucs v3"},
                                                 {"stg1_low_band_net.enc1.weight", "VR"},
                                                 {"anything.weight", "unknown family"}};
  for (const auto& [tensor, family] : names) {
    std::string storage;
    const std::string state = test::pickled_state({{tensor, {{1}, {1}}}}, "", storage);
    test::write_checkpoint(folder / "a.pth", state, storage);
    EXPECT_THAT([&] { import_file(folder / "a.pth", yaml, nullptr); }, test::fails_with("a.pth", family));
  }
  write_file_atomically(folder / "a.onnx", "\x08\x07\x12\x07pytorch");
  EXPECT_THAT([&] { import_file(folder / "a.onnx", {}, nullptr); }, test::fails_with("ONNX"));
}

TEST_F(Importing, DemucsKeywordsAreReadFromThePickle) {
  const auto write = [&](const std::string& keywords, const std::string& state = "}") {
    test::write_checkpoint(
        folder / "a.th",
        pickled_dictionary(
            {{"klass", "cdemucs.htdemucs\nHTDemucs\n"}, {"kwargs", keywords}, {"state", state}}),
        "");
  };
  for (const std::string& fraction : {pickled_text("39/5") + '\x85', std::string("K\x27K\5\x86")}) {
    write(pickled_dictionary({{"segment", "cfractions\nFraction\n" + fraction + 'R'},
                              {"sources", "](" + pickled_text("drums") + 'e'},
                              {"cac", "\x88"},
                              {"freq_emb", test::pickled_real(0.2)},
                              {"t_max", "N"}}));
    SafetensorsMetadata metadata = open_weight_file(folder / "a.th").metadata;
    EXPECT_EQ(metadata["klass"], "demucs.htdemucs.HTDemucs");
    EXPECT_EQ(metadata["kwargs"],
              R"({"cac":true,"freq_emb":0.2,"segment":{"_type":"fraction","denominator":5,"numerator":39},)"
              R"("sources":["drums"],"t_max":null})");
  }
  write("]q\1h\1a");  // a list that holds itself
  EXPECT_THAT([&] { open_weight_file(folder / "a.th"); }, test::fails_with("nested past the limit"));
  write("}", pickled_dictionary({{"__quantized", "\x88"}}));
  EXPECT_THAT([&] { import_file(folder / "a.th", {}, nullptr); }, test::fails_with("quantised"));
}

TEST_F(Importing, TheYamlOfScnetsAuthorsNormalisesTheTrackAndWarns) {
  const std::string text = "data: {samplerate: 48000, segment: 5, normalize: true}\nmodel: {expand: 1}\n";
  const scnet::Config config = scnet_config(text);
  EXPECT_TRUE(config.track_normalised);
  EXPECT_EQ(config.rate, 48000);
  EXPECT_EQ(config.chunk_frames, 240000);
  EXPECT_THAT(import_file(checkpoint, folder / "given.yaml", nullptr).notice, HasSubstr("standardises"));
}

TEST_F(Importing, AnScnetWithOneTargetLeavesARemainder) {
  const scnet::Config config = scnet_config(
      "model: {sources: [vocals]}\ntraining: {instruments: [Vocals, Instrumental], target_instrument: "
      "Vocals}");
  const NetworkInfo info = family_of("scnet").describe(config.to_json());
  EXPECT_THAT(info.stems, testing::ElementsAre("Vocals"));
  EXPECT_EQ(info.remainder, "Instrumental");
}

TEST(Msst, ATargetIsTheOnlyStem) {
  const MsstSettings settings =
      read_msst_settings(Yaml("training: {instruments: [drums, bass, vocals], target_instrument: "
                              "bass}\ninference: {num_overlap: 4}"));
  EXPECT_THAT(settings.stems, testing::ElementsAre("bass"));
  EXPECT_EQ(settings.remainder, "no_bass");
  EXPECT_EQ(settings.overlap, 0.75);
  EXPECT_THAT([] { read_msst_settings(Yaml("inference: {num_overlap: 0}")); },
              test::fails_with("num_overlap"));
}

TEST(Yaml, MeansWhatItMeansToPython) {
  const Yaml yaml("base: &base {dim: 1, depth: 2}\nmodel:\n  dim: 3\n  <<: *base\n  heads: 4\n  heads: 5\n");
  EXPECT_EQ(yaml.get("model.dim", 0), 3);
  EXPECT_EQ(yaml.get("model.depth", 0), 2);
  EXPECT_EQ(yaml.get("model.heads", 0), 5);
  EXPECT_THAT([&] { yaml.required<int>("model.hop"); }, test::fails_with("model.hop", "missing"));
  EXPECT_THAT([&] { yaml.refuse_other_keys("model", {"dim", "depth"}); },
              test::fails_with("line 5", "model.heads"));
  EXPECT_THAT([] { Yaml("model: &a {<<: *a}").has("model.dim"); }, test::fails_with("merges"));
}

TEST(Yaml, IsReadAsEditorsSaveItOrElseRefused) {
  const std::string clean = "model: # sizes\n  dim: 7\n";
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("model:\r\n  dim: 7\r\n")) wide += {letter, '\0'};
  for (const std::string& text :
       {clean, "\xef\xbb\xbf" + clean, wide, std::string("model: # sizes\r  dim: 7\r")})
    EXPECT_EQ(Yaml(text).get("model.dim", 0), 7);

  const auto reading = [](const char* text) { return [text] { Yaml(text).get("model.dim", 0); }; };
  EXPECT_THAT(reading("model:\n  heads: 1\n\xc2\xa0\xc2\xa0"
                      "dim: 7"),
              test::fails_with("line 3", "plain space"));
  EXPECT_THAT(reading("model:\n\tdim: 7\n\theads: 1"), test::fails_with("line 2", "not tabs"));
  EXPECT_THAT(reading("model:\n  Dim: 7"), test::fails_with("line 2", "spelt dim"));
  EXPECT_THAT(reading("model:\n  dim:7"), test::fails_with("line 2", "section"));
  EXPECT_THAT([] { read_msst_settings(Yaml("training: {instruments: [‘a’, ‘b’]}")); },
              test::fails_with("curly"));
}

}  // namespace
}  // namespace unbraid
