#include "app/engine/batch/file_list.h"
#include "app/engine/batch/picture_check.h"
#include "app/engine/batch/space.h"
#include "app/engine/export/unicode.h"
#include "dsp/base/text.h"
#include "dsp/io/chunks.h"
#include "tests/app/engine/batch/batch_fixture.h"
#include "tests/support/clicks.h"
#include "tests/support/errors.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Stress : public testing::Test, protected BatchBench {
 protected:
  /// Calls `meddle` once, while the first song is being separated.
  BatchSummary run_meddling(const Paths& paths, const std::function<void()>& meddle) {
    bool has_meddled = false;
    events.clear();
    return run_batch(plan(paths), {}, [&](const BatchEvent& event) {
      events.push_back(event);
      if (event.stage == BatchEvent::Stage::separating && !std::exchange(has_meddled, true)) meddle();
    });
  }

  /// Silent 16-bit stereo at 44.1 kHz, which takes no room on the disk.
  fs::path long_song(int seconds) const {
    const std::int64_t size = std::int64_t{seconds} * 44100 * 4;
    fs::path path = write_audio(folder / "long.wav", AudioBuffer(2, 0), 44100, {.depth = SampleDepth::int16});
    File file = File::open_to_write(path);
    file.write(4, bytes_of(36 + size, 4, ByteOrder::little));
    file.write(40, bytes_of(size, 4, ByteOrder::little));
    file.resize(44 + size);
    return path;
  }

  fs::path clip(const std::string& more) const {
    return encode_with_ffmpeg(folder / "clip.mkv", clicks(8000), 8000,
                              kFlashes + "-c:v mpeg4 -c:a flac " + more);
  }
};

TEST_F(Stress, AVideoWithANewPictureIsNotTakenAsDone) {
  options.output = {.mix_title = "Mix", .keep_video = true};
  EXPECT_EQ(run({clip("")}).done, 1);
  EXPECT_EQ(run({folder / "clip.mkv"}).skipped, 1);
  EXPECT_EQ(run({clip("-vf negate")}).done, 1);
  EXPECT_THAT(names_under(out), UnorderedElementsAre("clip (Mix).mkv", "clip (2) (Mix).mkv"));
}

TEST_F(Stress, AVideoFromBeforeThePicturesTagIsDoneUnlessItIsWrong) {
  options.output = {.mix_title = "Mix", .keep_video = true};
  run({clip("")});
  std::string bytes = contents_of(out / "clip (Mix).mkv");
  write_bytes(out / "clip (Mix).mkv", bytes.replace(bytes.find(kPictureTag), 1, "X"));
  EXPECT_EQ(run({folder / "clip.mkv"}).skipped, 1);
  EXPECT_EQ(run({clip("-vf negate")}).done, 1);
}

TEST_F(Stress, AnInputThatIsStillBeingCopiedFails) {
  const std::string whole = contents_of(song("a.wav"));
  const fs::path file = write_bytes(folder / "a.wav", whole.substr(0, whole.size() / 2));
  EXPECT_EQ(run_meddling({file}, [&] { write_bytes(file, whole); }).failed, 1);
  EXPECT_THAT(events.back().message, HasSubstr("a.wav: changed while it was being split"));
  EXPECT_THAT(names_under(out), testing::IsEmpty());
  const auto retag = [&] { write_audio(file, glide(2, 3000), 44100, kFloatWav, {{{"TITLE", {"New"}}}}); };
  EXPECT_EQ(run_meddling({file}, retag).done, 1);
}

TEST_F(Stress, AFileThatAppearsIsKeptEvenWhileASetIsBeingCompleted) {
  const fs::path file = song("a.wav");
  run({file});
  fs::remove(out / "a/bass.wav");
  EXPECT_EQ(run_meddling({file}, [&] { write_bytes(out / "a/bass.wav", "theirs"); }).done, 1);
  EXPECT_EQ(contents_of(out / "a/bass.wav"), "theirs");
  EXPECT_THAT(names_under(out / "a (2)"), ElementsAre("bass.wav", "drums.wav", "other.wav", "vocals.wav"));
}

TEST_F(Stress, ScratchFilesCountAgainstTheDisk) {
  Plan planned = plan({long_song(10), song("short.wav")});
  EXPECT_EQ(planned.jobs[0].scratch_bytes, 5 * 441'000 * 2 * 4) << "the song and four stems, as floats";

  const std::int64_t free = planned.disks.at(0).free_bytes;
  planned.jobs[0].scratch_bytes = 2 * free;
  planned.disks.clear();
  measure_disks(planned);
  EXPECT_THAT(planned.jobs[0].input.error, HasSubstr("not enough space"));
  EXPECT_EQ(run_batch(planned, {}, {}).done, 1) << "the song that fits is still split";

  planned.disks = {
      {.folder = out, .needed_bytes = 7'100'000, .free_bytes = 21'000'000, .peak_bytes = 24'700'000}};
  EXPECT_THAT([&] { check_space(planned); }, fails_with("outputs and scratch files need 24.7 MB"));
}

TEST_F(Stress, AFileIsNotProtectedForHavingAFormerOutputsId) {
  ProtectedFiles files;
  files.add(write_bytes(folder / "mine", "a"));
  fs::create_hard_link(folder / "mine", folder / "other");
  EXPECT_TRUE(files.protects(folder / "other"));
  // Another worker replaces it, and the id is now only that of another file.
  fs::rename(write_bytes(folder / "new", "b"), folder / "mine");
  EXPECT_FALSE(files.protects(folder / "other"));
  EXPECT_TRUE(files.protects(folder / "mine"));
}

TEST_F(Stress, AJobRemovesEveryAbandonedDraftInItsFolders) {
  write_bytes(out / "a/.unbraid-0123456789abcdef-0.part", "left");
  write_bytes(out / "a/.unbraid-0123456789abcdef.claim", "left");
  File held = File::open_to_write(out / "a/.unbraid-fedcba9876543210-0.part");
  ASSERT_EQ(held.try_lock(), Lock::taken);
  options.output.stems = {"vocals"};
  run({song("a.wav")});
  EXPECT_THAT(names_under(out / "a"), ElementsAre(held.path().filename().string(), "vocals.wav"));
}

TEST_F(Stress, ShardsGiveCopiesOfASongTheNamesThatOneWorkerWould) {
  const Paths copies{song("a/01.wav"), song("b/01.wav")};
  options.output.stems = {"bass"};
  for (const int first : {1, 2}) {
    fs::remove_all(out);
    for (const int shard : {first, 3 - first}) {
      options.shard = {shard, 2};
      EXPECT_EQ(run(copies).done, 1);
    }
    EXPECT_THAT(names_under(out), UnorderedElementsAre("01/bass.wav", "01 (2)/bass.wav"));
  }
}

TEST_F(Stress, ThePlanKnowsEveryLimit) {
  options.separation.split = false;
  options.separation.shifts = 4;
  EXPECT_THAT(plan({long_song(4 * 60)}).jobs[0].input.error, HasSubstr("the limit is 150 s with 4 shifts"));
  options.separation = {};
  options.output = {.format = AudioFormat::aiff, .depth = SampleDepth::float32};
  options.arrangement.speed = 0.25;
  EXPECT_THAT(plan({long_song(51 * 60)}).jobs[0].input.error, HasSubstr("AIFF cannot hold more than 4 GiB"));
}

TEST_F(Stress, MarksThatReverseTextReachNoNameAndNoTerminal) {
  const std::string reversal = utf8_of(0x202e);
  options.output = {.stems = {"bass"}, .name_template = "{track} {artist}.{ext}"};
  run({write_audio(folder / concat("a", reversal, "b", utf8_of(0x2028), "€.wav"), glide(1, 100), 44100,
                   kFloatWav, {{{"ARTIST", {reversal + "c"}}}})});
  EXPECT_THAT(names_under(out), ElementsAre("a_b_€ _c.wav"));
  EXPECT_EQ(printable(reversal), "\\xe2\\x80\\xae");
}

TEST_F(Stress, PortableNamesAreValidOnAStickAndOthersDoNotChange) {
  SKIP_ON_WINDOWS("its songs cannot have these names there");
  model = model_of("A | B", network);
  options.output.stems = {"bass"};
  for (const char* name : {"in/Wait... .wav", "in/Why? A: \"B\".wav", "in/AUX.wav"}) song(name);
  song("in/x./Été.wav", 2);
  song("in/x./éTÉ.wav", 3);
  run({folder / "in"});
  EXPECT_THAT(names_under(folder / "out"), Contains("A | B/Why? A: \"B\"/bass.wav"));

  options.folder = folder / "stick";
  options.output.portable_names = true;
  run({folder / "in"});
  EXPECT_THAT(names_under(folder / "stick/A _ B"),
              UnorderedElementsAre("Wait/bass.wav", "Why_ A_ _B_/bass.wav", "AUX_/bass.wav", "x/Été/bass.wav",
                                   "x/Été (2)/bass.wav"));
  EXPECT_EQ(run({folder / "in"}).skipped, 5);
  run({song("wait.wav", 4)});
  EXPECT_THAT(names_under(folder / "stick/A _ B"), Contains("wait (2)/bass.wav")) << "also in a later run";

  options.output.name_template = "{artist}/{stem}.{ext}";
  run({write_audio(folder / "initials.wav", glide(1, 100), 44100, kFloatWav, {{{"ARTIST", {"A.B.C."}}}})});
  EXPECT_THAT(names_under(folder / "stick/A _ B"), Contains("A.B.C/bass.wav"));
}

TEST_F(Stress, APlaylistMayEncodeOrDecomposeItsPaths) {
  const fs::path cafe = song("Café (live).wav");
  const fs::path mixed = song(concat("Zoë/", decomposed("Noël.wav")));
  const fs::path literal = song("a%20b.wav");
  song("a b.wav");
  const fs::path list = write_bytes(
      folder / "list.m3u8", concat("#EXTM3U\r\nCaf%C3%A9%20%28live%29.wav\r\n", decomposed("Café (live).wav"),
                                   "\r\nZoë\\Noël.wav\r\nCafe%CC%81%20(live).wav\r\na%20b.wav\r\n"));
  EXPECT_THAT(read_file_list(list), ElementsAre(cafe, cafe, mixed, cafe, literal));
}

}  // namespace
}  // namespace unbraid::test
