#pragma once

#include <stop_token>

#include "app/engine/library/library.h"

// What brings files into the library, and keeps it true to them. All of it reads files, so it belongs on a
// worker.

namespace unbraid {

/// A song is compared with no more of the projects in its folder than this.
constexpr int kMaxProjectsBeside = 500;

struct Intake {
  std::vector<SongId> songs;          // in the order of the files, whether or not they were known
  std::vector<std::string> refusals;  // a line each, which names the file
};

/// Adds files, and the songs under folders. What was added before a stop stays.
Intake add_to_library(Library& library, std::span<const std::filesystem::path> paths,
                      const std::stop_token& stop = {},
                      const std::function<void(double fraction)>& on_progress = {});

/// Notes which files have gone or come back and which stems were evicted, and reads changed tags again.
void refresh_library(Library& library, const StemCache& cache, const std::stop_token& stop = {});

/// What the library knows of a song that has been opened.
struct Acquaintance {
  SongId song = 0;
  // These two are as in Memory.
  Project project;
  std::optional<MemoryTime> changed;
  /// A project of this song in its folder, if that has news for the user.
  std::filesystem::path project_beside;
  /// Whether `project` came from there, as it does if the song had no memory. Otherwise that file is later
  /// than the memory, and differs.
  bool adopted = false;
};

/// Adds the song or recognises it, and recalls it.
Acquaintance meet_song(Library& library, const Song& song, std::optional<int> audio_track);

}  // namespace unbraid
