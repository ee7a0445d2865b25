#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dsp/os/file.h"

namespace unbraid {

struct Cover {
  std::string mime_type;
  std::string bytes;

  bool operator==(const Cover&) const = default;
};

/// Tags in a form that no one file format owns.
struct Tags {
  /// UTF-8, under TagLib's property names: TITLE, ARTIST, ALBUM, BPM, INITIALKEY, COMMENT, LYRICS and so on.
  std::map<std::string, std::vector<std::string>> fields;
  std::optional<Cover> cover;

  /// The field's first value, or "".
  std::string text(const std::string& name) const;
  void set(const std::string& name, std::string value) { fields[name] = {std::move(value)}; }

  bool operator==(const Tags&) const = default;
};

/// The tags that describe the music. Those that describe one encoding of it, such as ReplayGain, are left
/// out. A file that cannot be read has none.
Tags read_tags(const std::filesystem::path& file);

/// The kinds of file that can be tagged once they are written.
enum class TagLayout { wav, aiff, flac, mp3, vorbis, opus, mp4 };

/// Adds tags to a whole file that has none.
void write_tags(File& file, TagLayout layout, const Tags& tags);

}  // namespace unbraid
