#include <gmock/gmock.h>

#include "app/engine/export/export.h"
#include "app/engine/export/name_template.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

const std::vector<std::string> kModelStems{"drums", "bass", "other", "vocals"};

std::string name_for(const std::string& pattern, const Origin& origin, int number = 1) {
  return export_names({.stems = {"vocals"}, .name_template = pattern}, kModelStems, origin, number)
      .at(0)
      .generic_string();
}

TEST(ExportNames, FollowWhatIsExported) {
  const Origin song{.file = "in/M.E.R.C. - x.flac"};
  const auto names = [&](const ExportOptions& options) { return export_names(options, kModelStems, song); };
  EXPECT_THAT(names({.stems = {"Vocals", "bass", "vocals"}}),
              ElementsAre("M.E.R.C. - x/bass.wav", "M.E.R.C. - x/vocals.wav"));
  EXPECT_THAT(names({.format = AudioFormat::mp3, .mix_title = "Karaoke"}),
              ElementsAre("M.E.R.C. - x (Karaoke).mp3"));
  EXPECT_THAT(names({.format = AudioFormat::stem}), ElementsAre("M.E.R.C. - x.stem.mp4"));
  EXPECT_THAT(names({.two_stems = "bass", .name_template = "{stem}"}), ElementsAre("bass", "no_bass"));
  EXPECT_THAT(names({.two_stems = "bass", .other_method = OtherMethod::minus, .name_template = "{stem}"}),
              ElementsAre("bass", "minus_bass"));
}

TEST(ExportNames, TakeFieldsFromTagsOrStandInsForThem) {
  const std::string pattern =
      "{model}/{albumartist}/{year} {album}/{number} {title} [{bpm} {key}].{trackext}";
  Origin song{.file = "x.mp3", .model = "builtin"};
  EXPECT_EQ(name_for(pattern, song), "builtin/Unknown Artist/0000 Unknown Album/00 x [0 Unknown Key].mp3");
  song.tags.fields = {{"ARTIST", {"AC/DC"}},  {"DATE", {"1980-07-25"}}, {"ALBUM", {"Black?"}},
                      {"TITLE", {" Bells "}}, {"BPM", {"107"}},         {"TRACKNUMBER", {"1/10"}},
                      {"INITIALKEY", {"Am"}}};
  EXPECT_EQ(name_for(pattern, song), "builtin/AC_DC/1980 Black_/01 Bells [107 Am].mp3");
}

TEST(ExportNames, PutTheNumberAfterTheTrackOrElseBeforeTheExtension) {
  const Origin song{.file = "x.mp3"};
  EXPECT_EQ(name_for("{track}/{track} {stem}.{ext}", song, 2), "x (2)/x vocals.wav");
  EXPECT_EQ(name_for("{title}-{stem}.{ext}", song, 3), "x (3)-vocals.wav");
  EXPECT_EQ(name_for("all/{stem}.{ext}", song, 4), "all/vocals (4).wav");
  EXPECT_EQ(name_for("{{{stem}}}", song, 5), "{vocals} (5)");
}

TEST(ExportNames, NeverReadAValueAsAPathOrATemplate) {
  Origin song{.file = "{stem}\x1b[2J.mp3"};
  song.tags.set("ARTIST", "../../etc");
  song.tags.set("ALBUM", "..");
  EXPECT_EQ(name_for("{artist}/{album}/{track}", song), "_._.._etc/_./{stem}_[2J");
  EXPECT_EQ(name_for("{track}/{stem}", {.file = "...mp3"}), "_/vocals");
}

TEST(ExportNames, CutALongValueBetweenCharacters) {
  std::string title;
  for (int count = 0; count < 200; ++count) title += "曲";
  Origin song{.file = "x.mp3"};
  song.tags.set("TITLE", title);
  EXPECT_EQ(name_for("{title} {stem}.{ext}", song, 2), title.substr(0, 240) + " (2) vocals.wav");
}

TEST(ExportNames, StepAsideForAnyFileThatIsThere) {
  const TemporaryFolder folder;
  write_bytes(folder / "x/bass.wav", "mine");
  EXPECT_EQ(unused_export_paths(folder.path(), {}, kModelStems, {.file = "x.mp3"}).at(0),
            folder / "x (2)/drums.wav");
}

TEST(NameTemplate, RefusesWhatItCannotHonour) {
  const auto parsing = [](const std::string& text) { return [text] { parse_name_template(text); }; };
  EXPECT_THAT(parsing("{trak}"), fails_with("unknown field", "{track}"));
  EXPECT_THAT(parsing("{track"), fails_with("brace"));
  EXPECT_THAT(parsing("a}"), fails_with("brace"));
  EXPECT_THAT(parsing("a/../{stem}"), fails_with("leave the output folder"));
  EXPECT_THAT(parsing("/{stem}"), fails_with("relative"));
  EXPECT_THAT(parsing("{stem}/"), fails_with("end in a file's name"));
  EXPECT_THAT(parsing("\n"), fails_with("plain"));
  EXPECT_THAT(parsing(std::string(kMaxTemplateBytes + 1, 'a')), fails_with("limit"));
}

TEST(ExportOptions, MustSuitTheStems) {
  const auto choosing = [](const ExportOptions& options) {
    return [options] { export_parts(options, kModelStems); };
  };
  EXPECT_THAT(choosing({.stems = {"piano"}}), fails_with("'piano'", "drums, bass, other, vocals"));
  EXPECT_THAT(choosing({.name_template = "{track}.{ext}"}), fails_with("needs {stem}"));
  EXPECT_THAT(choosing({.two_stems = "bass", .mix_title = "Karaoke"}), fails_with("only one"));
}

TEST(NiStems, HaveAStreamForEachRole) {
  const auto streams = [](const std::vector<std::string>& stems) {
    std::vector<std::pair<std::string, Leaves>> found;
    for (const Part& part : ni_stem_parts(stems)) found.emplace_back(part.title, part.stems);
    found.erase(found.begin());
    return found;
  };
  using Streams = decltype(streams({}));
  EXPECT_EQ(streams({"Vocals", "guitar", "Drums", "piano", "bass"}),
            (Streams{{"Drums", {2}}, {"Bass", {4}}, {"Other", {1, 3}}, {"Vocals", {0}}}));
  EXPECT_EQ(streams({"vocals", "instrumental"}),
            (Streams{{"Drums", {}}, {"Bass", {}}, {"Instrumental", {1}}, {"Vocals", {0}}}));
  EXPECT_EQ(streams({"kick", "snare", "toms", "cymbals"}),
            (Streams{{"Kick", {0}}, {"Snare", {1}}, {"Toms", {2}}, {"Cymbals", {3}}}));
}

TEST(ExportOptions, ReadVersion1AndWhatTheyWrite) {
  const ExportOptions options{.format = AudioFormat::mp3,
                              .depth = SampleDepth::int16,
                              .bitrate = 192,
                              .mp3_preset = 5,
                              .clip_mode = ClipMode::clamp,
                              .two_stems = "vocals",
                              .other_method = OtherMethod::minus,
                              .name_template = "{artist}/{stem}.{ext}",
                              .keep_video = true};
  EXPECT_EQ(export_options_from_json(contents_of(fixture("export_options/version-1.json"))), options);
  for (const ExportOptions& each : {options, ExportOptions{}, {.stems = {"bass"}}, {.mix_title = "Mix"}}) {
    EXPECT_EQ(export_options_from_json(to_json(each)), each);
  }
  EXPECT_THAT([] { export_options_from_json(R"({"version": 3})"); }, fails_with("newer"));
  EXPECT_THAT([] { export_options_from_json(R"({"version": 1, "stems": 3})"); }, fails_with("damaged"));
}

}  // namespace
}  // namespace unbraid::test
