#include "app/engine/library/sqlite.h"

#include <sqlite3.h>

namespace unbraid::sqlite {
namespace {

/// How long to wait for another window's transaction, which takes milliseconds.
constexpr int kBusyMilliseconds = 5000;

}  // namespace

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql.data(), static_cast<int>(sql.size()),
                                    &prepared, nullptr));
  handle_.reset(prepared);
}

void Statement::bind(std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), ++bound_, value));
}

void Statement::bind(double value) {
  database_->check(sqlite3_bind_double(handle_.get(), ++bound_, value));
}

void Statement::bind(const std::string& text) {
  database_->check(
      sqlite3_bind_text64(handle_.get(), ++bound_, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(Blob blob) {
  database_->check(
      sqlite3_bind_blob64(handle_.get(), ++bound_, blob.bytes.data(), blob.bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::next() {
  const int result = sqlite3_step(handle_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_->check(result);
  return result == SQLITE_ROW;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const {
  return sqlite3_column_double(handle_.get(), column);
}

std::optional<double> Statement::optional_real(int column) const {
  return is_null(column) ? std::nullopt : std::optional(real(column));
}

std::string Statement::bytes(int column) const {
  const auto* const first = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {first, first + sqlite3_column_bytes(handle_.get(), column)};
}

Database::Database() : file_("the temporary library"), handle_(nullptr, sqlite3_close_v2) {
  open(":memory:");
}

Database::Database(const std::filesystem::path& file) : file_(file), handle_(nullptr, sqlite3_close_v2) {
  open(file.string());
}

void Database::open(const std::string& name) {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(
      name.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);  // even a failure gives one
  check(result);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
}

void Database::run_script(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::roll_back() noexcept {
  sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::set_writes_on_closing(bool allowed) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, allowed ? 0 : 1, nullptr);
}

std::int64_t Database::last_inserted_id() const {
  return sqlite3_last_insert_rowid(handle_.get());
}

std::int64_t Database::changes() const {
  return sqlite3_total_changes(handle_.get());
}

void Database::check(int result) const {
  if (result == SQLITE_OK) return;
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) throw Damage(file_error(file_, "is damaged"));
  throw file_error(file_, sqlite3_errmsg(handle_.get()),
                   result == SQLITE_FULL ? Error::Kind::disk_full : Error::Kind::failed);
}

}  // namespace unbraid::sqlite
