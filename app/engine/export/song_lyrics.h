#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/io/tags.h"
#include "dsp/mix/cues.h"

// Where a song's lyrics come from, and the forms in which they leave with an export.

namespace unbraid {

constexpr std::int64_t kMaxLyricsFileBytes = 1 << 20;

struct SongLyrics {
  std::vector<LyricLine> lines;
  std::string untimed;  // words that have yet to be given times, if there are no `lines`
  /// For the user: a file that could not be read, or not wholly.
  std::optional<std::string> notice;
};

/// By its extension.
bool is_lyrics_file(const std::filesystem::path& file);

/// The file with the song's name and that extension, in lower or upper case.
std::optional<std::filesystem::path> file_beside(const std::filesystem::path& song,
                                                 std::string_view extension);

/// SubRip or LRC, whichever it is. Lines with one time, such as a translation, become one. Throws if there
/// are over kMaxCues.
std::vector<LyricLine> parse_lyrics(std::string_view text);
std::string lyrics_as_lrc(const std::vector<LyricLine>& lines);

/// LRC, SubRip or plain text, in UTF-8, UTF-16 or Windows-1252. Throws an Error that names the file.
SongLyrics read_lyrics_file(const std::filesystem::path& file);

/// The first with times, of an `.lrc` file beside the song, an `.srt` file, and its tags. It does not throw.
SongLyrics find_lyrics(const std::filesystem::path& song, const Tags& tags);

/// Puts the `chosen` lyrics in the place of any timed ones in `tags`. With none chosen, a song whose only
/// timed lyrics are in an `.srt` file gets those.
void add_lyrics(Tags& tags, const std::filesystem::path& song, const std::vector<LyricLine>& chosen);

}  // namespace unbraid
