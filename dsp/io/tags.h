#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dsp/os/file.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// A FLAC block holds under 16 MiB.
constexpr std::int64_t kMaxCoverBytes = 15 << 20;
/// Of markers and chapters together.
constexpr std::size_t kMaxMarks = 10'000;

/// The field with a recording's timecode: the count of frames from midnight to its first.
constexpr const char* kTimecodeField = "TIME_REFERENCE";

struct Cover {
  std::string mime_type;
  std::string bytes;

  bool operator==(const Cover&) const = default;
};

/// A marker or a line of lyrics; or with an end, a chapter or a region. Times are in seconds.
struct Mark {
  double start = 0;
  std::optional<double> end;  // infinite if it runs to the end of the song
  std::string label;

  bool operator==(const Mark&) const = default;
};

/// As ID3 has it: each player keeps its own.
struct Rating {
  std::string player;
  int value = 0;  // from 1 to 255
  unsigned plays = 0;

  bool operator==(const Rating&) const = default;
};

/// What is written on a file, in a form that no one file format owns.
struct Tags {
  /// UTF-8, under TagLib's property names: TITLE, ARTIST, ALBUM, BPM, INITIALKEY, COMMENT, LYRICS and so on.
  std::map<std::string, std::vector<std::string>> fields;
  std::optional<Cover> cover;

  std::vector<Mark> marks;  // both by their start
  std::vector<Mark> timed_lyrics;
  std::vector<Rating> ratings;
  std::string broadcast;    // the body of a `bext` chunk; its timecode is in kTimecodeField
  std::string serato_cues;  // both as in serato.h
  std::string serato_grid;
  /// For the user, a line each: what the file has, and cannot be carried to another.
  std::vector<std::string> notices;

  /// The field's first value, or "".
  std::string text(const std::string& name) const;
  void set(const std::string& name, std::string value) { fields[name] = {std::move(value)}; }
  std::optional<Frame> timecode() const;

  bool operator==(const Tags&) const = default;
};

/// The tags that describe the music. Those that describe one encoding of it, such as ReplayGain, are left
/// out. A file that cannot be read has none.
Tags read_tags(const std::filesystem::path& file);

/// The kinds of file that can be tagged once they are written.
enum class TagLayout { wav, aiff, flac, mp3, vorbis, opus, mp4 };

/// Adds tags to a whole file that has none. Marks need the `shape` of its audio. A `bext` chunk and MP4's
/// chapters come before the audio, so they are the writer's to add.
void write_tags(File& file, TagLayout layout, const Tags& tags, const AudioShape& shape = {});

}  // namespace unbraid
