#include "app/engine/library/songs.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <tuple>

#include "app/engine/library/columns.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr std::string_view kBpm = "coalesce(own_bpm, tagged_bpm, found_bpm)";
constexpr std::string_view kKey = "coalesce(own_key, tagged_key, found_key)";

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// The SQL for what songs are sorted by. Null is unknown. ?1 is the usual model.
std::string_view sort_value(SongQuery::Order order) {
  constexpr std::array<std::string_view, 6> kInOrder{
      "folded_title",
      "nullif(folded_artist, '')",
      kBpm,
      kKey,
      "nullif(seconds, 0)",
      "2 * missing + (stems_model != coalesce(nullif(own_model, ''), ?1))"};
  return kInOrder[static_cast<int>(order)];
}

/// A song that a search has found. Its value is a number or a text, and the other is left empty.
struct Match {
  SongId id = 0;
  bool is_unknown = false;
  double number = 0;
  std::string text;
  std::string title;
};

/// Unknown values come last, and equal ones go by title. SQLite takes longer over this, and holds the library
/// meanwhile.
std::vector<SongId> sorted_ids(const std::vector<Match>& matches, bool descending) {
  std::vector<const Match*> order;
  order.reserve(matches.size());
  for (const Match& match : matches) order.push_back(&match);
  std::ranges::sort(order, [descending](const Match* left, const Match* right) {
    if (left->is_unknown != right->is_unknown) return right->is_unknown;
    const auto by_value = std::tie(left->number, left->text) <=> std::tie(right->number, right->text);
    if (std::is_neq(by_value)) return descending ? std::is_gt(by_value) : std::is_lt(by_value);
    return std::tie(left->title, left->id) < std::tie(right->title, right->id);
  });
  std::vector<SongId> ids(order.size());
  std::ranges::transform(order, ids.begin(), &Match::id);
  return ids;
}

}  // namespace

bool KeptStems::are_in(const StemCache& cache) const {
  return std::ranges::all_of(keys, [&](const std::string& key) { return cache.has(key); });
}

void Songs::remove(std::span<const SongId> songs) {
  file_.write([&](sqlite::Database& database) {
    for (const SongId song : songs) database.run("DELETE FROM songs WHERE id = ?", song);
    database.run("DELETE FROM covers WHERE hash NOT IN (SELECT cover FROM songs WHERE cover IS NOT NULL)");
  });
}

std::vector<SongId> Songs::all() const {
  std::vector<SongId> found;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement rows = database.query("SELECT id FROM songs");
    while (rows.next()) found.push_back(rows.integer(0));
  });
  return found;
}

std::vector<SongId> Songs::find(const SongQuery& query) const {
  std::vector<std::string> words = words_in(folded_column(query.words));
  words.resize(std::min<std::size_t>(words.size(), kMaxSearchWords));
  std::string sql =
      concat("SELECT id, folded_title, ", sort_value(query.order), " FROM songs WHERE ?1 IS NOT NULL");
  for (int number = 2; number < 2 + std::ssize(words); ++number) {
    sql += concat(" AND (instr(folded_title, ?", number, ") OR instr(folded_artist, ?", number,
                  ") OR instr(folded_rest, ?", number, "))");
  }
  const bool is_by_text = query.order == SongQuery::Order::title || query.order == SongQuery::Order::artist;
  std::vector<Match> matches;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement rows = database.query(sql, query.usual_model);
    for (const std::string& word : words) rows.bind(word);
    while (rows.next()) {
      matches.push_back({.id = rows.integer(0),
                         .is_unknown = rows.is_null(2),
                         .number = is_by_text ? 0 : rows.real(2),
                         .text = is_by_text ? rows.bytes(2) : "",
                         .title = rows.bytes(1)});
    }
  });
  return sorted_ids(matches, query.descending);
}

std::int64_t Songs::count() const {
  return file_.integer("SELECT count(*) FROM songs").value_or(0);
}

std::optional<LibrarySong> Songs::get(SongId song) const {
  std::optional<LibrarySong> found;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement row =
        database.query(concat("SELECT file, track, revision, audio_hash, missing, problem, title, artist, "
                              "album, cover, seconds, ",
                              kBpm, ", ", kKey,
                              ", lufs, own_model, stems_model, stems_keys, surveyed FROM songs WHERE id = ?"),
                       song);
    if (!row.next()) return;
    const auto track = static_cast<int>(row.integer(1));
    found = {.id = song,
             .file = row.bytes(0),
             .audio_track = track > 0 ? std::optional(track - 1) : std::nullopt,
             .revision = row.bytes(2),
             .audio_hash = row.bytes(3),
             .missing = row.integer(4) != 0,
             .surveyed = row.integer(17) != 0,
             .problem = row.bytes(5),
             .title = row.bytes(6),
             .artist = row.bytes(7),
             .album = row.bytes(8),
             .cover = row.bytes(9),
             .seconds = row.real(10),
             .bpm = row.optional_real(11),
             .key = key_in(row, 12),
             .lufs = row.optional_real(13),
             .own_model = row.bytes(14),
             .stems = {row.bytes(15), words_in(row.bytes(16))}};
  });
  return found;
}

std::string Songs::thumbnail(const std::string& cover) const {
  std::string picture;
  file_.read([&](const sqlite::Database& database) {
    sqlite::Statement row = database.query("SELECT picture FROM covers WHERE hash = ?", cover);
    if (row.next()) picture = row.bytes(0);
  });
  return picture;
}

std::optional<SongId> Songs::next_to_survey(std::optional<SongId> except) const {
  constexpr std::string_view kWaiting =
      "SELECT id FROM songs WHERE surveyed = 0 AND missing = 0 AND id IS NOT ?";
  const std::optional<SongId> in_a_set =
      file_.integer(concat(kWaiting, " AND id IN (SELECT song FROM entries) LIMIT 1"), except);
  return in_a_set ? in_a_set : file_.integer(concat(kWaiting, " ORDER BY id DESC LIMIT 1"), except);
}

std::int64_t Songs::count_to_survey() const {
  return file_.integer("SELECT count(*) FROM songs WHERE surveyed = 0 AND missing = 0").value_or(0);
}

void Songs::note_survey(SongId song, const Analysis& analysis) {
  const std::optional<double> bpm = analysis.grid.empty() ? std::nullopt : std::optional(analysis.grid.bpm);
  file_.run(
      "UPDATE songs SET surveyed = 1, problem = '', found_bpm = ?, found_key = ?, lufs = ? WHERE id = ?", bpm,
      key_column(analysis.key), analysis.loudness.lufs, song);
}

void Songs::note_problem(SongId song, const std::string& problem) {
  file_.run("UPDATE songs SET surveyed = 1, problem = ? WHERE id = ?", problem, song);
}

void Songs::note_missing(std::span<const SongId> songs) {
  if (songs.empty()) return;
  file_.write([&](sqlite::Database& database) {
    for (const SongId song : songs) database.run("UPDATE songs SET missing = 1 WHERE id = ?", song);
  });
}

void Songs::note_stems(SongId song, const KeptStems& stems) {
  file_.run("UPDATE songs SET stems_model = ?, stems_keys = ? WHERE id = ?", stems.model,
            join(stems.keys, " "), song);
}

}  // namespace unbraid
