#include "app/engine/export/song_lyrics.h"

#include <algorithm>
#include <cctype>

#include "app/engine/export/unicode.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/decoder.h"
#include "dsp/io/lrc.h"
#include "dsp/io/srt.h"
#include "dsp/io/text_lines.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

constexpr double kLatestLyricSeconds = kMaxInputHours * 3600.0;
/// Of one line, in bytes.
constexpr std::size_t kLongestLyricLine = 2000;

std::vector<LyricLine> lines_from_marks(const std::vector<Mark>& marks) {
  std::vector<LyricLine> lines;
  for (const Mark& mark : marks) {
    if (std::max(mark.start, mark.end.value_or(0)) > kLatestLyricSeconds) continue;
    const std::string_view words = trimmed(mark.label);
    const bool same_time = !lines.empty() && lines.back().start == mark.start;
    if (words.empty()) {
      if (!lines.empty() && !same_time && !lines.back().end) lines.back().end = mark.start;
    } else if (same_time) {
      lines.back().text += concat('\n', words);
    } else {
      if (!lines.empty() && lines.back().end == mark.start) lines.back().end.reset();
      lines.push_back({mark.start, mark.end, std::string(words)});
    }
    if (lines.size() > kMaxCues) throw Error(concat("has more than ", kMaxCues, " lines of lyrics"));
    if (!lines.empty() && lines.back().text.size() > kLongestLyricLine)
      throw Error(concat("has a line of lyrics that is longer than ", kLongestLyricLine, " bytes"));
  }
  return lines;
}

/// Neither LRC nor ID3 gives a line an end, so a mark with no words does.
std::vector<Mark> marks_from_lines(const std::vector<LyricLine>& lines) {
  std::vector<Mark> marks;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const LyricLine& line = lines[index];
    for (const std::string_view words : trimmed_lines(line.text))
      marks.push_back({.start = line.start, .label = std::string(words)});
    const bool is_last = index + 1 == lines.size();
    if (line.end && (is_last || *line.end < lines[index + 1].start)) marks.push_back({.start = *line.end});
  }
  return marks;
}

/// ID3 may time each syllable, and then a line break before one starts a line.
std::vector<Mark> syllables_joined(const std::vector<Mark>& marks) {
  const auto starts_a_line = [](const Mark& mark) { return mark.label.find_first_of("\r\n") == 0; };
  if (std::ranges::none_of(marks, starts_a_line)) return marks;
  std::vector<Mark> joined;
  for (const Mark& mark : marks) {
    if (joined.empty() || starts_a_line(mark) || mark.label.empty()) joined.push_back({.start = mark.start});
    joined.back().label += mark.label;
  }
  return joined;
}

bool holds_lyrics(const std::string& field) {
  return field.find("LYRICS") != std::string::npos;
}

std::vector<Mark> timed_marks_in(const Tags& tags) {
  if (!tags.timed_lyrics.empty()) return syllables_joined(tags.timed_lyrics);
  for (const auto& [name, values] : tags.fields) {
    std::vector<Mark> marks = holds_lyrics(name) ? parse_lrc(join(values, "\n")) : std::vector<Mark>();
    if (!marks.empty()) return marks;
  }
  return {};
}

}  // namespace

bool is_lyrics_file(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".lrc" || extension == ".srt";
}

std::optional<std::filesystem::path> file_beside(const std::filesystem::path& song,
                                                 std::string_view extension) {
  std::string upper(extension);
  for (char& letter : upper) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  for (const std::string& spelling : {std::string(extension), upper}) {
    std::filesystem::path file = std::filesystem::path(song).replace_extension(spelling);
    if (file_id(file)) return file;
  }
  return std::nullopt;
}

std::vector<LyricLine> parse_lyrics(std::string_view text) {
  const std::vector<Mark> cues = parse_srt(text);
  return lines_from_marks(cues.empty() ? parse_lrc(text) : cues);
}

std::string lyrics_as_lrc(const std::vector<LyricLine>& lines) {
  return lrc_text(marks_from_lines(lines));
}

SongLyrics read_lyrics_file(const std::filesystem::path& file) {
  const std::string stored = without_byte_order_mark(read_file(file, kMaxLyricsFileBytes));
  const std::string text = valid_utf8(stored, '?') == stored ? stored : from_latin1(stored);
  SongLyrics lyrics{.lines = naming_file(file, [&] { return parse_lyrics(text); })};
  if (lyrics.lines.empty()) lyrics.untimed = text;
  return lyrics;
}

SongLyrics find_lyrics(const std::filesystem::path& song, const Tags& tags) {
  SongLyrics found{.untimed = tags.text("LYRICS")};
  for (const char* const extension : {".lrc", ".srt"}) {
    const std::optional<std::filesystem::path> file = file_beside(song, extension);
    if (!file) continue;
    try {
      SongLyrics read = read_lyrics_file(*file);
      if (!read.lines.empty()) return read;
      found.untimed = read.untimed;
      found.notice = file_error(*file, "has no line with a time").what();
    } catch (const Error& error) {
      found.notice = error.what();
    }
  }
  try {
    found.lines = naming_file(song, [&] { return lines_from_marks(timed_marks_in(tags)); });
  } catch (const Error& error) {
    found.notice = error.what();
  }
  if (!found.lines.empty()) found.untimed.clear();
  return found;
}

void add_lyrics(Tags& tags, const std::filesystem::path& song, const std::vector<LyricLine>& chosen) {
  if (!chosen.empty()) {
    std::erase_if(tags.fields, [](const auto& field) {
      return holds_lyrics(field.first) && !parse_lrc(join(field.second, "\n")).empty();
    });
    tags.timed_lyrics = marks_from_lines(chosen);
  } else if (file_beside(song, ".srt") && !file_beside(song, ".lrc") && timed_marks_in(tags).empty()) {
    const SongLyrics subtitles = find_lyrics(song, tags);
    tags.timed_lyrics = marks_from_lines(subtitles.lines);
    if (subtitles.notice) tags.notices.push_back(*subtitles.notice);
  }
}

}  // namespace unbraid
