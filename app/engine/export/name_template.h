#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace unbraid {

/// Those from `title` on come from tags.
enum class NameField {
  track,
  trackext,
  stem,
  ext,
  model,
  title,
  artist,
  album,
  albumartist,
  number,
  disc,
  year,
  genre,
  bpm,
  key
};

/// As written between braces, in the order of NameField.
inline constexpr std::array<std::string_view, 15> kNameFields{
    "track",       "trackext", "stem", "ext",  "model", "title", "artist", "album",
    "albumartist", "number",   "disc", "year", "genre", "bpm",   "key"};

constexpr std::size_t kMaxTemplateBytes = 1024;
/// Of one file's or folder's name, on most file systems.
constexpr std::size_t kMaxNameBytes = 255;

using NameValues = std::map<NameField, std::string>;

/// A pattern for the path of an output, such as "{artist}/{track} - {stem}.{ext}".
struct NameTemplate {
  using Piece = std::variant<std::string, NameField>;

  /// Folders, and last the file. Neither it nor any of them is empty.
  std::vector<std::vector<Piece>> components;

  bool uses(NameField field) const;
  bool uses_tags() const;

  /// A relative path that stays inside its folder, whatever the values hold: a value never adds a folder,
  /// leads upwards or carries a control character, and one that is too long is cut. From 2 on, `number` is
  /// added after the track's name, as in "Song (2)".
  std::filesystem::path expand(const NameValues& values, int number = 1) const;
};

/// "{{" and "}}" stand for braces. Throws an Error of the kind `usage` for an unknown field, a stray brace,
/// or a path that leaves its folder.
NameTemplate parse_name_template(std::string_view text);

}  // namespace unbraid
