#include <gmock/gmock.h>

#include <set>

#include "model/store/model_summary.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

using testing::HasSubstr;

class TheCatalogue : public testing::Test {
 protected:
  const test::TemporaryFolder folder;
  const ModelStore store{folder.path()};
};

TEST_F(TheCatalogue, EveryJobGivesItsStems) {
  const std::map<std::string, std::string> jobs{
      {"best-vocals", "vocals, instrumental"},
      {"best-four", "vocals, drums, bass, other"},
      {"six-stems", "vocals, drums, bass, guitar, piano, other"},
      {"lead-and-backing", "lead, backing, instrumental"},
      {"drum-kit", "kick, snare, toms, hh, ride, crash, bass, other, vocals"},
      {"dry-vocals", "dry, reverb, instrumental"},
      {"htdemucs", "drums, bass, other, vocals"},
      {"htdemucs_ft", "drums, bass, other, vocals"},
      {"htdemucs_6s", "drums, bass, other, vocals, guitar, piano"}};
  for (const auto& [name, stems] : jobs) EXPECT_EQ(summarise(store, name).gives, stems) << name;
  EXPECT_THAT(store.plan("six-stems").networks.back().stems,
              testing::ElementsAre("bass", "drums", "guitar", "keys"));
  for (const PlannedNetwork& network : store.plan("htdemucs_ft").networks)
    EXPECT_THAT(network.stems, testing::ElementsAre(network.name.substr(network.name.find('-') + 1)));
}

TEST_F(TheCatalogue, EveryModelHasATimeAndAllButMega53CanRun) {
  for (const ModelListing& model : store.list()) {
    const ModelSummary summary = summarise(store, model.name);
    EXPECT_EQ(summary.usable, model.name != "mega-53") << model.name << ": " << summary.gives;
    EXPECT_GT(summary.song_seconds.value_or(0), 0) << model.name;
  }
}

TEST_F(TheCatalogue, EveryFileHasAHashOfItsOwnAndASecureAddress) {
  std::set<std::string> hashes;
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    for (const PublishedFile& file : entry.files()) {
      EXPECT_EQ(file.sha256.size(), 64) << entry.name;
      EXPECT_TRUE(hashes.insert(file.sha256).second) << entry.name;
      EXPECT_EQ(store.catalogue().find_by_hash(file.sha256), &entry);
      EXPECT_THAT(file.urls, testing::AllOf(testing::Not(testing::IsEmpty()),
                                            testing::Each(testing::StartsWith("https://"))));
    }
  }
}

TEST_F(TheCatalogue, OnlyWhatIsStillToBeFetchedCountsOrWarns) {
  EXPECT_EQ(summarise(store, "scnet-small").licence_warning, "");
  EXPECT_THAT(summarise(store, "htdemucs").licence_warning, HasSubstr("for research"));
  EXPECT_EQ(summarise(store, "drum-kit").licence_warning, "The licence of drumsep: none stated");
  std::filesystem::copy(test::fixture("models/version-1.safetensors"), store.path_of("drumsep"));
  const ModelSummary summary = summarise(store, "drum-kit");
  EXPECT_EQ(summary.licence_warning, "");
  EXPECT_EQ(summary.download_bytes, store.catalogue().find("scnet-small")->bytes);
}

TEST(RoughTime, IsNoMoreExactThanAnEstimate) {
  const std::map<double, std::string> texts{{0.2, "1 s"}, {43, "40 s"}, {700, "12 min"}, {9000, "2.5 h"}};
  for (const auto& [seconds, text] : texts) EXPECT_EQ(rough_time_text(seconds), text);
}

}  // namespace
}  // namespace unbraid
