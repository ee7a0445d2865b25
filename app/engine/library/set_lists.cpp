#include "app/engine/library/set_lists.h"

#include <algorithm>

#include "app/engine/project/project.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

std::vector<EntryId> entry_ids(const sqlite::Database& database, SetId set) {
  std::vector<EntryId> ids;
  for (auto rows = database.query("SELECT id FROM entries WHERE set_list = ? ORDER BY position", set);
       rows.next();)
    ids.push_back(rows.integer(0));
  return ids;
}

/// Numbers all of a set's entries anew, with `moved` together in front of `before`.
void gather_before(sqlite::Database& database, SetId set, std::span<const EntryId> moved,
                   std::optional<EntryId> before) {
  std::vector<EntryId> ids = entry_ids(database, set);
  const auto place = std::ranges::find(ids, before.value_or(0));
  const auto is_moved = [&](EntryId id) { return std::ranges::find(moved, id) != moved.end(); };
  std::stable_partition(ids.begin(), place, std::not_fn(is_moved));
  std::stable_partition(place, ids.end(), is_moved);
  for (int position = 0; position < std::ssize(ids); ++position)
    database.run("UPDATE entries SET position = ? WHERE id = ?", position, ids[position]);
}

SetId insert_set(sqlite::Database& database, const std::string& name) {
  database.run("INSERT INTO sets (name, turn) SELECT ?, coalesce(max(turn), 0) + 1 FROM sets", name);
  return database.last_inserted_id();
}

}  // namespace

Arrangement Performance::applied_to(Arrangement song) const {
  song.semitones = semitones.value_or(song.semitones);
  song.speed = speed.value_or(song.speed);
  if (strips) song.strips = *strips;
  return song;
}

std::vector<SetList> SetLists::all() const {
  std::vector<SetList> sets;
  file_.read([&](const sqlite::Database& database) {
    for (auto rows = database.query("SELECT id, name, waits FROM sets ORDER BY name COLLATE NOCASE, id");
         rows.next();)
      sets.push_back({rows.integer(0), rows.bytes(1), rows.integer(2) != 0});
  });
  return sets;
}

std::optional<SetId> SetLists::last_chosen() const {
  return file_.integer("SELECT id FROM sets ORDER BY turn DESC LIMIT 1");
}

std::vector<SetEntry> SetLists::entries_where(std::string_view column, std::int64_t value) const {
  std::vector<SetEntry> entries;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement rows = database.query(
        concat("SELECT id, set_list, song, note, semitones, speed, mixer, lufs, measured FROM entries WHERE ",
               column, " = ? ORDER BY position"),
        value);
    while (rows.next()) {
      Performance performance{.semitones = rows.optional_real(4), .speed = rows.optional_real(5)};
      if (!rows.is_null(6))
        performance.strips = project_from_text(rows.bytes(6), file_.path()).arrangement.strips;
      entries.push_back({.id = rows.integer(0),
                         .set = rows.integer(1),
                         .song = rows.integer(2),
                         .note = rows.bytes(3),
                         .performance = performance,
                         .lufs = rows.optional_real(7),
                         .measured = rows.bytes(8)});
    }
  });
  return entries;
}

std::vector<SetEntry> SetLists::entries(SetId set) const {
  return entries_where("set_list", set);
}

std::optional<SetEntry> SetLists::entry(EntryId entry) const {
  const std::vector<SetEntry> found = entries_where("id", entry);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

SetId SetLists::create(const std::string& name) {
  SetId set = 0;
  file_.write([&](sqlite::Database& database) { set = insert_set(database, name); });
  return set;
}

SetId SetLists::duplicate(SetId set, const std::string& name) {
  SetId copy = 0;
  file_.write([&](sqlite::Database& database) {
    copy = insert_set(database, name);
    database.run("UPDATE sets SET waits = (SELECT count(*) FROM sets WHERE id = ? AND waits) WHERE id = ?",
                 set, copy);
    constexpr std::string_view kCopied = "position, song, note, semitones, speed, mixer, measured, lufs";
    database.run(concat("INSERT INTO entries (set_list, ", kCopied, ") SELECT ?, ", kCopied,
                        " FROM entries WHERE set_list = ?"),
                 copy, set);
  });
  return copy;
}

void SetLists::change(const SetList& set) {
  file_.run("UPDATE sets SET name = ?, waits = ? WHERE id = ?", set.name, set.waits ? 1 : 0, set.id);
}

void SetLists::choose(SetId set) {
  file_.run("UPDATE sets SET turn = (SELECT max(turn) + 1 FROM sets) WHERE id = ?", set);
}

void SetLists::remove(SetId set) {
  file_.run("DELETE FROM sets WHERE id = ?", set);
}

std::vector<EntryId> SetLists::insert(SetId set, std::span<const SongId> songs,
                                      std::optional<EntryId> before) {
  std::vector<EntryId> added;
  file_.write([&](sqlite::Database& database) {
    if (entry_ids(database, set).size() + songs.size() > kMaxSetEntries)
      throw Error(concat("a set list holds at most ", kMaxSetEntries, " songs"));
    for (const SongId song : songs) {
      const std::int64_t last = kMaxSetEntries + std::ssize(added);
      const std::optional<EntryId> entry = database.integer(
          "INSERT INTO entries (set_list, position, song) SELECT sets.id, ?, songs.id FROM sets, songs "
          "WHERE sets.id = ? AND songs.id = ? RETURNING id",
          last, set, song);
      if (entry) added.push_back(*entry);
    }
    gather_before(database, set, added, before);
  });
  return added;
}

void SetLists::move(SetId set, std::span<const EntryId> entries, std::optional<EntryId> before) {
  file_.write([&](sqlite::Database& database) { gather_before(database, set, entries, before); });
}

void SetLists::remove_entries(std::span<const EntryId> entries) {
  file_.write([&](sqlite::Database& database) {
    for (const EntryId entry : entries) database.run("DELETE FROM entries WHERE id = ?", entry);
  });
}

void SetLists::set_note(EntryId entry, const std::string& note) {
  file_.run("UPDATE entries SET note = ? WHERE id = ?", note, entry);
}

void SetLists::set_performance(EntryId entry, const Performance& performance) {
  performance.applied_to({}).validate();
  std::optional<std::string> mixer;
  if (performance.strips) mixer = project_text({.arrangement = {.strips = *performance.strips}});
  file_.run("UPDATE entries SET semitones = ?, speed = ?, mixer = ? WHERE id = ?", performance.semitones,
            performance.speed, mixer, entry);
}

void SetLists::note_loudness(EntryId entry, const std::string& measured, std::optional<double> lufs) {
  file_.run("UPDATE entries SET measured = ?, lufs = ? WHERE id = ?", measured, lufs, entry);
}

}  // namespace unbraid
