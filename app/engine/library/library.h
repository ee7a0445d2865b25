#pragma once

#include "app/engine/library/memories.h"
#include "app/engine/library/set_lists.h"

namespace unbraid {

/// An index of the user's songs, with what has been done to them. It holds no audio.
struct Library {
  /// It does not throw for a file that cannot be used: see LibraryFile.
  explicit Library(std::filesystem::path path, Thumbnailer its_thumbnailer = {})
      : file(std::move(path)), thumbnailer(std::move(its_thumbnailer)) {}

  LibraryFile file;
  Songs songs{file};
  Memories memories{file};
  SetLists sets{file};
  const Thumbnailer thumbnailer;
};

}  // namespace unbraid
