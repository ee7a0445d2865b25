#include "app/engine/export/song_lyrics.h"

#include <gmock/gmock.h>

#include <random>

#include "app/engine/export/export.h"
#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Lyrics : public testing::Test {
 protected:
  /// Four seconds, to FLAC. Returns the file.
  std::filesystem::path export_song(const Arrangement& arrangement, const Tags& tags = {}) const {
    BufferSource stems(glide(2, 4 * 8000, 8000), 8000);
    return export_to_unused_paths({.stems = stems,
                                   .layout = std::vector<std::string>{"a", "b"},
                                   .origin = {.file = song, .tags = tags, .model = "test"},
                                   .options = {.format = AudioFormat::flac, .mix_title = "Mix"},
                                   .arrangement = arrangement},
                                  folder / "out")
        .paths.at(0);
  }

  const TemporaryFolder folder;
  const std::filesystem::path song = folder / "song.mp3";
};

TEST_F(Lyrics, ComeFromAnLrcFileThenAnSrtFileThenTheTags) {
  Tags tags{.fields = {{"LYRICS", {"just words"}}}};
  EXPECT_EQ(find_lyrics(song, tags).untimed, "just words");
  tags.set("SYNCEDLYRICS", "[00:01.00]field");
  EXPECT_THAT(find_lyrics(song, tags).lines, ElementsAre(LyricLine{1, {}, "field"}));
  tags.timed_lyrics = {{2, {}, "Syl"}, {2.2, {}, "la"}, {2.4, {}, "bles"}, {3, {}, "\nNext"}};
  EXPECT_THAT(find_lyrics(song, tags).lines,
              ElementsAre(LyricLine{2, {}, "Syllables"}, LyricLine{3, {}, "Next"}));
  write_bytes(folder / "song.SRT", "1\n00:00:03,000 --> 00:00:04,000\nsubtitle\n");
  EXPECT_THAT(find_lyrics(song, tags).lines, ElementsAre(LyricLine{3, 4, "subtitle"}));
  write_bytes(folder / "song.lrc", "\xef\xbb\xbf[00:04.00]één\r\n[00:04.00]one\r\n[00:05.00]\r\n");
  EXPECT_THAT(find_lyrics(song, tags).lines, ElementsAre(LyricLine{4, 5, "één\none"}));
}

TEST_F(Lyrics, AreReadInUtf16AndInWindows1252) {
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("[00:01.00]\xe9")) wide += {letter, '\0'};
  EXPECT_THAT(read_lyrics_file(write_bytes(folder / "a.lrc", wide)).lines,
              ElementsAre(LyricLine{1, {}, "é"}));
  const SongLyrics latin = read_lyrics_file(write_bytes(folder / "b.lrc", "[00:01.00]caf\xe9, c\x9cur"));
  EXPECT_THAT(latin.lines, ElementsAre(LyricLine{1, {}, "café, cœur"}));
  EXPECT_FALSE(latin.notice);
}

TEST_F(Lyrics, PastALimitAreRefusedByNameAndTheTagsStandIn) {
  std::string many;
  for (std::size_t line = 0; line <= kMaxCues; ++line) many += concat("[0:", line, "]la\n");
  const Tags tags{.timed_lyrics = {{1, {}, "tag"}}};
  for (const std::string& text :
       {many, "[0:01]" + std::string(3000, 'a'), std::string(kMaxLyricsFileBytes + 1, ' ')}) {
    write_bytes(folder / "song.lrc", text);
    const SongLyrics found = find_lyrics(song, tags);
    EXPECT_THAT(found.notice.value_or(""), HasSubstr("song.lrc"));
    EXPECT_THAT(found.lines, ElementsAre(LyricLine{1, {}, "tag"}));
  }
}

TEST_F(Lyrics, SurviveBeingWrittenAsLrc) {
  std::minstd_rand random(7);
  std::vector<LyricLine> lines;
  for (double start = 0; lines.size() < 300; start += 0.25 * static_cast<double>(2 + random() % 40)) {
    lines.push_back({.start = start, .text = concat("<", random(), random() % 3 == 0 ? ">\nagain" : "> é")});
    if (random() % 2 == 0) lines.back().end = start + 0.25;
  }
  EXPECT_EQ(parse_lyrics(lyrics_as_lrc(lines)), lines);
}

TEST_F(Lyrics, ThatWereChosenReplaceTheSongsInAnExportAndFollowItsSpeed) {
  write_bytes(folder / "song.lrc", "[00:00.50]old\n");
  const std::filesystem::path file = export_song({.speed = 0.8, .lyrics = {{1, 2, "one"}, {3, {}, "two"}}},
                                                 {.fields = {{"LYRICS", {"[00:00.50]older"}}}});
  const std::string expected = "[00:01.25]one\n[00:02.50]\n[00:03.75]two\n";
  EXPECT_EQ(contents_of(std::filesystem::path(file).replace_extension(".lrc")), expected);
  EXPECT_EQ(read_tags(file).text("LYRICS"), expected);
  EXPECT_EQ(contents_of(folder / "song.lrc"), "[00:00.50]old\n");
}

TEST_F(Lyrics, OfAnSrtFileGoIntoAnExportsTags) {
  write_bytes(folder / "song.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>one</i>\n");
  EXPECT_EQ(read_tags(export_song({.speed = 2})).text("LYRICS"), "[00:00.50]one\n[00:01.00]\n");
}

}  // namespace
}  // namespace unbraid::test
