#pragma once

#include <chrono>

#include "app/engine/library/songs.h"
#include "app/engine/project/project.h"

namespace unbraid {

using MemoryTime = std::chrono::sys_time<std::chrono::milliseconds>;

struct Memory {
  /// Its model has no name unless the song has one of its own.
  Project project;
  /// When anything but its position last changed. None if nothing has ever been done to the song.
  std::optional<MemoryTime> changed;
};

/// What has been done to each song, in the form of a project. Any thread may call it.
class Memories {
 public:
  explicit Memories(LibraryFile& file) : file_(file) {}

  /// Throws if a newer release wrote it, or if it is damaged. It must not be replaced then.
  Memory recall(const LibrarySong& song) const;

  // These two are apart, so that a window that only plays a song cannot undo what another has done to it.
  // They throw if the song has been removed.

  /// All but the position. Returns the memory's new time.
  MemoryTime keep(SongId song, const Project& project);
  void keep_position(SongId song, Frame position);

 private:
  LibraryFile& file_;
};

}  // namespace unbraid
