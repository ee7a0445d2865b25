#include "app/engine/library/library_file.h"

#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/file.h"
#include "dsp/os/file_status.h"
#include "dsp/os/names.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr int kApplicationId = 0x556e6272;  // "Unbr"

// What is large lies apart from `songs`, since a search reads all of that.
constexpr const char* kSchema = R"(
CREATE TABLE covers (
  hash TEXT PRIMARY KEY,
  picture BLOB NOT NULL
);
CREATE TABLE songs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  file BLOB NOT NULL,
  track INTEGER NOT NULL,                 -- from 1; 0 is the one that a player would pick
  revision TEXT NOT NULL DEFAULT '',      -- of the file, when it was last read
  fingerprint TEXT NOT NULL DEFAULT '',   -- of its bytes
  audio_hash TEXT,                        -- of its samples, once it has been decoded
  missing INTEGER NOT NULL DEFAULT 0,
  title TEXT NOT NULL DEFAULT '',
  artist TEXT NOT NULL DEFAULT '',
  album TEXT NOT NULL DEFAULT '',
  folded_title TEXT NOT NULL DEFAULT '',
  folded_artist TEXT NOT NULL DEFAULT '',
  folded_rest TEXT NOT NULL DEFAULT '',
  cover TEXT,
  seconds REAL NOT NULL DEFAULT 0,
  tagged_bpm REAL,
  tagged_key INTEGER,                     -- 0 to 23, round the Camelot wheel from 1A
  own_bpm REAL,                           -- these three repeat what the user has set in the memory
  own_key INTEGER,
  own_model TEXT NOT NULL DEFAULT '',
  surveyed INTEGER NOT NULL DEFAULT 0,    -- the next four have been looked for
  found_bpm REAL,
  found_key INTEGER,
  lufs REAL,
  problem TEXT NOT NULL DEFAULT '',
  stems_model TEXT NOT NULL DEFAULT '',   -- whose stems are whole in the cache
  stems_keys TEXT NOT NULL DEFAULT ''     -- their entries, with spaces between
);
CREATE UNIQUE INDEX songs_by_file ON songs (file, track);
CREATE INDEX songs_by_fingerprint ON songs (fingerprint);
CREATE INDEX songs_by_audio ON songs (audio_hash);
CREATE INDEX songs_to_survey ON songs (surveyed, missing);
CREATE TABLE memories (
  song INTEGER PRIMARY KEY REFERENCES songs ON DELETE CASCADE,
  place INTEGER NOT NULL DEFAULT 0,       -- in frames
  changed INTEGER NOT NULL DEFAULT 0,     -- in milliseconds since 1970
  project TEXT                            -- as in a .unbraid file
);
CREATE TABLE sets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  waits INTEGER NOT NULL DEFAULT 0,       -- before each song
  turn INTEGER NOT NULL DEFAULT 0         -- the highest was chosen last
);
CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  set_list INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
  position INTEGER NOT NULL,
  song INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
  note TEXT NOT NULL DEFAULT '',
  semitones REAL,                         -- these three are null where the song's own hold
  speed REAL,
  mixer TEXT,                             -- as in a .unbraid file
  measured TEXT NOT NULL DEFAULT '',      -- a hash of what `lufs` was measured on
  lufs REAL
);
CREATE INDEX entries_by_set ON entries (set_list, position);
CREATE INDEX entries_by_song ON entries (song);
)";

void create_tables(sqlite::Database& database) {
  database.run_script(concat("BEGIN IMMEDIATE;", kSchema, "PRAGMA application_id = ", kApplicationId,
                             "; PRAGMA user_version = ", kLibraryVersion, "; COMMIT")
                          .c_str());
}

bool is_sound(const sqlite::Database& database) {
  sqlite::Statement verdict = database.query("PRAGMA quick_check(1)");
  return verdict.next() && verdict.bytes(0) == "ok";
}

fs::path with_suffix(fs::path file, std::string_view suffix) {
  return file += suffix;
}

fs::path unused_name_beside(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path name = file.parent_path() / concat(file.stem().string(), "-damaged-", number, ".sqlite");
    if (!file_id(name)) return name;
  }
}

/// Held while the file is created or renamed, since two windows may start together.
File lock_beside(const fs::path& file) {
  create_folders(file.parent_path());
  File lock = File::open_to_write(with_suffix(file, ".lock"));
  lock.lock();
  return lock;
}

}  // namespace

LibraryFile::LibraryFile(fs::path file) : file_(std::move(file)) {
  open();
}

void LibraryFile::open() {
  trouble_.reset();
  try {
    open_file();
  } catch (const sqlite::Damage& damage) {
    note_damage(damage);
  } catch (const Error& error) {
    if (!trouble_) trouble_ = {LibraryTrouble::Kind::unreachable, error.what()};
  }
  is_stand_in_ = trouble_.has_value();
  if (is_stand_in_) {
    database_ = sqlite::Database();
    create_tables(database_);
  }
  database_.run("PRAGMA foreign_keys = ON");
}

void LibraryFile::open_file() {
  const File lock = lock_beside(file_);
  database_ = sqlite::Database(file_);
  database_.set_writes_on_closing(false);
  const bool is_ours = database_.integer("PRAGMA application_id") == kApplicationId;
  if (is_ours) refuse_if_newer();
  const bool is_new = !is_ours && database_.integer("SELECT count(*) FROM sqlite_master") == 0;
  if (!is_ours && !is_new) throw sqlite::Damage(file_error(file_, "is not an Unbraid library"));
  if (!is_sound(database_)) throw sqlite::Damage(file_error(file_, "is damaged"));
  // With a log, a reader never waits for a writer, and a commit never waits for the disk.
  database_.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  // In KiB. A search reads every song, so they should all stay in memory.
  database_.run_script("PRAGMA cache_size = -32768; PRAGMA temp_store = MEMORY");
  if (is_new) create_tables(database_);
  database_.set_writes_on_closing(true);
}

void LibraryFile::refuse_if_newer() {
  const std::int64_t found = database_.integer("PRAGMA user_version").value_or(0);
  if (found <= kLibraryVersion) return;
  database_.set_writes_on_closing(false);
  const Error error =
      file_error(file_, concat("is in library format ", found, "; Unbraid ", version(),
                               " reads up to format ", kLibraryVersion, ". Update Unbraid to open it"));
  trouble_ = {LibraryTrouble::Kind::newer, error.what()};
  throw Error(error);
}

void LibraryFile::note_damage(const sqlite::Damage& damage) {
  trouble_ = {LibraryTrouble::Kind::damaged, damage.what()};
  database_.set_writes_on_closing(false);
}

std::optional<LibraryTrouble> LibraryFile::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

std::optional<fs::path> LibraryFile::start_anew() {
  const std::lock_guard guard(mutex_);
  open();  // another window may have replaced it already
  if (!trouble_ || trouble_->kind != LibraryTrouble::Kind::damaged) return std::nullopt;
  fs::path aside = unused_name_beside(file_);
  {
    const File lock = lock_beside(file_);
    // SQLite's log and its index go first, or a new library would take them for its own.
    for (const std::string_view suffix : {"-wal", "-shm", ""}) {
      const std::error_code code = rename_replacing(with_suffix(file_, suffix), with_suffix(aside, suffix));
      if (code && code != std::errc::no_such_file_or_directory) throw file_error(file_, "rename it", code);
    }
  }
  open();
  return aside;
}

std::int64_t LibraryFile::revision() {
  std::int64_t sum = 0;
  read([&](const sqlite::Database& database) {
    sum = database.integer("PRAGMA data_version").value_or(0) + database.changes();
  });
  return sum;
}

void LibraryFile::read(FunctionRef<void(const sqlite::Database&)> work) {
  const std::lock_guard lock(mutex_);
  try {
    work(database_);
  } catch (const sqlite::Damage& damage) {
    note_damage(damage);
    throw;
  }
}

void LibraryFile::write(FunctionRef<void(sqlite::Database&)> work) {
  const std::lock_guard lock(mutex_);
  if (trouble_ && !is_stand_in_) throw Error(trouble_->message);
  try {
    database_.run("BEGIN IMMEDIATE");
    refuse_if_newer();  // a newer release may have opened it since
    work(database_);
    database_.run("COMMIT");
  } catch (const sqlite::Damage& damage) {
    database_.roll_back();
    note_damage(damage);
    throw;
  } catch (...) {
    database_.roll_back();
    throw;
  }
}

}  // namespace unbraid
