// How Songs tells which song a file is.

#include "app/engine/library/columns.h"
#include "app/engine/library/songs.h"
#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

int track_column(const SongFacts& facts) {
  return facts.audio_track.value_or(-1) + 1;
}

std::optional<SongId> song_at_path(const sqlite::Database& database, const SongFacts& facts) {
  return database.integer("SELECT id FROM songs WHERE file = ? AND track = ?", facts.file,
                          track_column(facts));
}

/// Of rows that have an id and a file, the first whose file is no longer there.
std::optional<SongId> first_gone(sqlite::Statement rows) {
  while (rows.next()) {
    if (!file_id(rows.bytes(1))) return rows.integer(0);
  }
  return std::nullopt;
}

void describe(sqlite::Database& database, SongId song, const SongFacts& facts) {
  std::optional<std::string> cover;
  if (!facts.thumbnail.empty()) {
    cover = ContentHash().add(facts.thumbnail).hex();
    database.run("INSERT OR IGNORE INTO covers VALUES (?, ?)", cover, sqlite::Blob{facts.thumbnail});
  }
  database.run("UPDATE songs SET surveyed = 0, problem = '' WHERE id = ? AND fingerprint != ?", song,
               facts.fingerprint);
  database.run(
      "UPDATE songs SET file = ?, track = ?, revision = ?, fingerprint = ?, missing = 0, title = ?, artist = "
      "?, "
      "album = ?, folded_title = ?, folded_artist = ?, folded_rest = ?, cover = ?, "
      "seconds = coalesce(nullif(?, 0), seconds), tagged_bpm = ?, tagged_key = ? WHERE id = ?",
      facts.file, track_column(facts), facts.revision, facts.fingerprint, facts.title, facts.artist,
      facts.album, folded_column(facts.title), folded_column(facts.artist),
      folded_column(concat(facts.album, ' ', facts.file.stem().string())), cover, facts.seconds, facts.bpm,
      key_column(facts.key), song);
}

SongId add_one(sqlite::Database& database, const SongFacts& facts) {
  std::optional<SongId> song = song_at_path(database, facts);
  if (!song) {
    // The limit keeps thousands of copies of one file from each looking at all the others.
    song = first_gone(
        database.query("SELECT id, file FROM songs WHERE fingerprint = ? AND track = ? ORDER BY id LIMIT 8",
                       facts.fingerprint, track_column(facts)));
  }
  if (!song) {
    database.run("INSERT INTO songs (file, track) VALUES (?, ?)", facts.file, track_column(facts));
    song = database.last_inserted_id();
  }
  describe(database, *song, facts);
  return *song;
}

bool has_memory(const sqlite::Database& database, SongId song) {
  return database.integer("SELECT 1 FROM memories WHERE song = ? AND project IS NOT NULL", song).has_value();
}

/// `newcomer` turns out to be `known`, which takes over its places in set lists.
void merge_into(sqlite::Database& database, SongId newcomer, SongId known) {
  database.run("UPDATE entries SET song = ? WHERE song = ?", known, newcomer);
  database.run("DELETE FROM songs WHERE id = ?", newcomer);
}

/// As when two files have had their names exchanged. `displaced` is looked at again in its turn.
void hand_over_path(sqlite::Database& database, SongId displaced, SongId successor) {
  sqlite::Statement vacated = database.query("SELECT file, track FROM songs WHERE id = ?", successor);
  vacated.next();
  const std::filesystem::path file = vacated.bytes(0);
  const std::int64_t track = vacated.integer(1);
  database.run("UPDATE songs SET track = -1 WHERE id = ?", successor);
  database.run("UPDATE songs SET file = ?, track = ?, revision = '', surveyed = 0 WHERE id = ?", file, track,
               displaced);
}

/// Of the songs with these samples, one whose own file has gone or has changed since it was last decoded.
std::optional<SongId> unsettled_twin(const sqlite::Database& database, const std::string& audio_hash) {
  sqlite::Statement rows =
      database.query("SELECT id, file, revision, surveyed FROM songs WHERE audio_hash = ?", audio_hash);
  while (rows.next()) {
    if (file_revision(rows.bytes(1)) != rows.bytes(2) || rows.integer(3) == 0) return rows.integer(0);
  }
  return std::nullopt;
}

SongId song_with_audio(sqlite::Database& database, const SongFacts& facts, const std::string& audio_hash) {
  const SongId here = add_one(database, facts);
  if (database.integer("SELECT 1 FROM songs WHERE id = ? AND audio_hash != ?", here, audio_hash)) {
    const std::optional<SongId> twin = unsettled_twin(database, audio_hash);
    if (twin) hand_over_path(database, here, *twin);
    return twin.value_or(here);
  }
  if (has_memory(database, here)) return here;
  const std::optional<SongId> moved = first_gone(database.query(
      "SELECT id, file FROM songs LEFT JOIN memories ON song = id WHERE audio_hash = ? AND id != ? "
      "ORDER BY changed DESC LIMIT 8",
      audio_hash, here));
  if (moved) merge_into(database, here, *moved);
  return moved.value_or(here);
}

}  // namespace

std::optional<LibrarySong> Songs::at_path(const std::filesystem::path& file,
                                          std::optional<int> audio_track) const {
  std::optional<SongId> song;
  file_.read([&](const sqlite::Database& database) {
    song = song_at_path(database, {.file = file, .audio_track = audio_track});
  });
  return song ? get(*song) : std::nullopt;
}

std::vector<SongId> Songs::add(std::span<const SongFacts> files) {
  std::vector<SongId> songs;
  if (files.empty()) return songs;
  file_.write([&](sqlite::Database& database) {
    for (const SongFacts& facts : files) songs.push_back(add_one(database, facts));
  });
  return songs;
}

SongId Songs::recognise(const SongFacts& facts, const std::string& audio_hash) {
  SongId song = 0;
  file_.write([&](sqlite::Database& database) {
    song = song_with_audio(database, facts, audio_hash);
    describe(database, song, facts);
    database.run(
        "UPDATE songs SET stems_model = '', stems_keys = '', surveyed = 0 WHERE id = ? AND audio_hash != ?",
        song, audio_hash);
    database.run("UPDATE songs SET audio_hash = ?, problem = '' WHERE id = ?", audio_hash, song);
  });
  return song;
}

}  // namespace unbraid
