#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "app/engine/song/song.h"
#include "dsp/music/key.h"

namespace unbraid {

/// Longer tags are cut.
constexpr std::size_t kMaxFactBytes = 500;

/// What the library learns of a file without decoding it.
struct SongFacts {
  std::filesystem::path file;      // as library_path gives it
  std::optional<int> audio_track;  // from 0; by default, the one that a player would pick
  std::string revision;            // file_revision
  std::string fingerprint;         // the same for a file that was moved, and another once it is retagged
  std::string title;               // the file's name, if it has none
  std::string artist;
  std::string album;
  double seconds = 0;
  std::optional<double> bpm;
  std::optional<Key> key;
  std::string thumbnail;  // empty if there is no cover
};

/// Gives the bytes of a small picture of a cover, or none. It is called on any thread.
using Thumbnailer = std::function<std::string(const Cover& cover)>;

/// One spelling for a file, by whichever folders it is reached.
std::filesystem::path library_path(const std::filesystem::path& file);

/// Reads the headers and the tags. Throws an Error that names the file if it is not audio.
SongFacts read_facts(const std::filesystem::path& file, std::optional<int> audio_track,
                     const Thumbnailer& thumbnailer);
/// Of a song that has been opened, so its length is exact.
SongFacts facts_of(const Song& song, std::optional<int> audio_track, const Thumbnailer& thumbnailer);

}  // namespace unbraid
