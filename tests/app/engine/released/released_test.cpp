// What earlier releases left on users' disks is found again by these values. If one moves, a cache is lost,
// or a whole library is split again into "song (2)".

#include "app/engine/batch/fingerprint.h"
#include "app/engine/track/track.h"
#include "model/store/model_store.h"
#include "tests/app/engine/batch/batch_fixture.h"

namespace unbraid::test {
namespace {

/// Unlike the built-in model's, its weights never change.
Model fixed_model(Precision precision) {
  return ModelStore(fixture("models")).load("version-1", precision);
}

std::string cache_entry_for(const Model& model, const SeparationSettings& settings) {
  const TemporaryFolder folder;
  const auto source = std::make_shared<BufferSource>(AudioBuffer(2, 100), 44100);
  const Track track(source, {.hash = "song"}, StemCache(folder.path()),
                    {.model = model, .settings = settings});
  const std::vector<std::string> entries = names_under(folder.path());
  EXPECT_EQ(entries.size(), 1);
  return entries.front();
}

TEST(Released, CacheKeysOfOneNetwork) {
  EXPECT_EQ(cache_entry_for(fixed_model(Precision::fast), {}), "89ee5e660ab4973bf74bfdd10dab9b1d.stems");
  EXPECT_EQ(
      cache_entry_for(fixed_model(Precision::exact), {.overlap = 0.5, .segment_seconds = 2, .shifts = 3}),
      "9d67a1a71a6f7d59e74f19ddd2b37c65.stems");
}

TEST(Released, JobTagsOfOneNetwork) {
  EXPECT_EQ(settings_hash({}, fixed_model(Precision::fast)), "1f1158a090c8c75b");
  BatchOptions options;
  options.separation = {.overlap = 0.1, .split = false, .raw = true};
  options.output = {.format = AudioFormat::flac, .two_stems = "lead"};
  options.arrangement = {.strips = {{"rest", {.gain_db = -3}}}, .speed = 0.5, .semitones = 2};
  EXPECT_EQ(settings_hash(options, fixed_model(Precision::exact)), "9b44b4b3a95cbaf2");
  EXPECT_EQ(settings_hash({.output = {.mix_title = "Mix"}}, fixed_model(Precision::fast)),
            "604bbf065c80383a");
}

TEST(Released, ASecondRunSkipsTheFirstReleasesOutputs) {
  BatchBench bench;
  std::filesystem::copy(fixture("outputs/version-1"), bench.folder.path(),
                        std::filesystem::copy_options::recursive);
  bench.model = fixed_model(Precision::fast);
  const auto before = hashes_under(bench.folder.path());
  EXPECT_EQ(bench.run({bench.folder / "song.wav"}).skipped, 1);
  EXPECT_EQ(hashes_under(bench.folder.path()), before);
}

}  // namespace
}  // namespace unbraid::test
