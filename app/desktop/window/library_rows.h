#pragma once

#include "app/engine/library/preparation.h"
#include "ui/set_panel.h"
#include "ui/song_browser.h"

// The library's songs in the words of its page.

namespace unbraid {

/// A Thumbnailer: a square JPEG, sharp at twice the size of a row's.
std::string make_thumbnail(const Cover& cover);

/// All but the cover.
SongRow song_row(const LibrarySong& song, const std::string& usual_model);

/// How an entry's preparation stands, beyond what the library knows.
struct EntryStanding {
  std::optional<double> progress;
  QString failure;
  bool is_playing = false;
};

/// `stems` are those of its model.
EntryRow entry_row(const PlannedSong& plan, const StemLayout& stems, const EntryStanding& standing);
QString set_summary(const std::vector<PlannedSong>& plans);

}  // namespace unbraid
