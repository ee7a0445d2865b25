#include "app/engine/library/memories.h"

#include "app/engine/library/columns.h"

namespace unbraid {
namespace {

using std::chrono::milliseconds;
using std::chrono::system_clock;

void make_room_for_memory(sqlite::Database& database, SongId song) {
  if (!database.integer("SELECT 1 FROM songs WHERE id = ?", song))
    throw Error("the song has been removed from the library");
  database.run("INSERT OR IGNORE INTO memories (song) VALUES (?)", song);
}

}  // namespace

Memory Memories::recall(const LibrarySong& song) const {
  Memory memory;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement row =
        database.query("SELECT place, changed, project FROM memories WHERE song = ?", song.id);
    if (!row.next()) return;
    if (!row.is_null(2)) {
      memory.project = project_from_text(row.bytes(2), file_.path());
      memory.changed = MemoryTime(milliseconds(row.integer(1)));
    }
    memory.project.position = std::max<Frame>(row.integer(0), 0);
  });
  memory.project.source = song.file;
  memory.project.audio_track = song.audio_track;
  return memory;
}

MemoryTime Memories::keep(SongId song, const Project& project) {
  Project stored = project;
  stored.source = project.source.filename();  // the song's row knows where it is
  stored.position = 0;
  const std::string text = project_text(stored);
  const MemoryTime now = std::chrono::floor<milliseconds>(system_clock::now());
  const std::optional<BeatGrid>& grid = project.arrangement.grid;
  const std::optional<double> bpm = grid && !grid->empty() ? std::optional(grid->bpm) : std::nullopt;
  file_.write([&](sqlite::Database& database) {
    make_room_for_memory(database, song);
    database.run("UPDATE memories SET changed = ?, project = ? WHERE song = ?",
                 std::int64_t{now.time_since_epoch().count()}, text, song);
    database.run("UPDATE songs SET own_bpm = ?, own_key = ?, own_model = ? WHERE id = ?", bpm,
                 key_column(project.arrangement.key), project.model, song);
  });
  return now;
}

void Memories::keep_position(SongId song, Frame position) {
  file_.write([&](sqlite::Database& database) {
    make_room_for_memory(database, song);
    database.run("UPDATE memories SET place = ? WHERE song = ?", position, song);
  });
}

}  // namespace unbraid
