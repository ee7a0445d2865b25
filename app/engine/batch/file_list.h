#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace unbraid {

constexpr std::int64_t kMaxListBytes = 32 << 20;
constexpr std::size_t kMaxListEntries = 250'000;

/// Whether the extension is that of an M3U playlist.
bool is_playlist(const std::filesystem::path& file);

/// The paths in a list or an M3U playlist, one a line, as editors and players save it: UTF-8, UTF-16 or
/// Latin-1, with any line ending or NULs, quotes, backslashes, file:// URLs, percent signs or decomposed
/// accents. Where a line can be read in several ways, the first that exists is taken. A relative path is
/// looked for in each of `folders` in turn.
std::vector<std::filesystem::path> parse_file_list(std::string_view bytes,
                                                   const std::vector<std::filesystem::path>& folders = {{}});

/// A playlist's paths are relative to the playlist, and another list's to the current folder; failing that,
/// the other way round.
std::vector<std::filesystem::path> read_file_list(const std::filesystem::path& list);

}  // namespace unbraid
