#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "dsp/base/error.h"

struct sqlite3;
struct sqlite3_stmt;

// Ownership and errors for SQLite's C interface. One thread at a time may use a connection.

namespace unbraid::sqlite {

/// What is thrown for a file that is corrupt, or is no database.
class Damage final : public Error {
 public:
  explicit Damage(const Error& error) : Error(error) {}
};

struct Blob {
  std::string_view bytes;
};

class Database;

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  /// Each fills the next parameter. A path is stored as its bytes, which need not be UTF-8.
  void bind(std::int64_t value);
  void bind(int value) { bind(std::int64_t{value}); }
  void bind(double value);
  void bind(const std::string& text);
  void bind(Blob blob);
  void bind(const std::filesystem::path& path) { bind(Blob{path.string()}); }
  template <class Value>
  void bind(const std::optional<Value>& value) {
    if (value) return bind(*value);
    ++bound_;  // a parameter starts out null
  }

  /// Steps to the next row, and returns whether there is one.
  bool next();

  /// Columns count from 0. Null reads as zero, or as empty.
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::optional<double> optional_real(int column) const;
  /// Of a text or a blob.
  std::string bytes(int column) const;

 private:
  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;
};

class Database {
 public:
  /// In memory.
  Database();
  /// Creates the file if it is missing. Failures name it.
  explicit Database(const std::filesystem::path& file);

  template <class... Values>
  Statement query(std::string_view sql, const Values&... values) const {
    Statement statement(*this, sql);
    (statement.bind(values), ...);
    return statement;
  }

  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
  }

  /// The first column of the first row. None if there is no row.
  template <class... Values>
  std::optional<std::int64_t> integer(std::string_view sql, const Values&... values) const {
    Statement row = query(sql, values...);
    return row.next() ? std::optional(row.integer(0)) : std::nullopt;
  }

  /// Any number of statements, with no parameters.
  void run_script(const char* sql);
  /// Undoes the open transaction, if there is one.
  void roll_back() noexcept;
  /// Whether closing may copy the write-ahead log into the file.
  void set_writes_on_closing(bool allowed);

  std::int64_t last_inserted_id() const;
  /// The rows that this connection has written so far.
  std::int64_t changes() const;

 private:
  friend class Statement;

  void open(const std::string& name);
  void check(int result) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace unbraid::sqlite
