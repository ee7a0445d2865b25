#pragma once

#include <mutex>

#include "app/engine/library/sqlite.h"
#include "dsp/base/function_ref.h"

namespace unbraid {

/// The newest format that this release reads: the database's `user_version`.
constexpr int kLibraryVersion = 1;

/// Why nothing is being written to the library's file.
struct LibraryTrouble {
  enum class Kind { damaged, newer, unreachable };

  Kind kind = Kind::damaged;
  std::string message;  // names the file

  bool operator==(const LibraryTrouble&) const = default;
};

/// The database behind the library. Any number of threads and processes may use it at once, and a process
/// that is killed loses nothing that it has written.
///
/// A file that is damaged, newer or unreadable is left as it is. An empty database in memory stands in for
/// it, so that the window still works. If the trouble shows only later, every write fails from then on.
class LibraryFile {
 public:
  explicit LibraryFile(std::filesystem::path file);

  const std::filesystem::path& path() const { return file_; }
  std::optional<LibraryTrouble> trouble() const;
  /// Opens the file again. If it is still damaged, it gets another name, which is returned, and a new library
  /// takes its place. Ids from before then mean nothing.
  std::optional<std::filesystem::path> start_anew();

  /// It differs after any change, by this process or another.
  std::int64_t revision();

  void read(FunctionRef<void(const sqlite::Database&)> work);
  /// One transaction: if `work` throws, nothing of it is kept.
  void write(FunctionRef<void(sqlite::Database&)> work);

  // The same for a single statement.
  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    write([&](sqlite::Database& database) { database.run(sql, values...); });
  }
  template <class... Values>
  std::optional<std::int64_t> integer(std::string_view sql, const Values&... values) {
    std::optional<std::int64_t> found;
    read([&](const sqlite::Database& database) { found = database.integer(sql, values...); });
    return found;
  }

 private:
  void open();
  void open_file();
  void refuse_if_newer();
  void note_damage(const sqlite::Damage& damage);

  std::filesystem::path file_;
  mutable std::mutex mutex_;  // guards the members below
  sqlite::Database database_;
  std::optional<LibraryTrouble> trouble_;
  bool is_stand_in_ = false;
};

}  // namespace unbraid
