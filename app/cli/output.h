#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "app/cli/arguments.h"
#include "app/cli/json_object.h"

namespace unbraid::cli {

/// Writes to stdout, which carries only what was asked for: help, lists, tables and JSON lines.
void print(std::string_view text);

/// "1 file" or "2 files".
std::string counted(std::int64_t count, std::string_view noun);
/// Printable text, filled with spaces or cut to take up exactly `columns` of a terminal.
std::string padded(std::string_view text, int columns);
int columns_of(std::string_view text);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// What a command tells its user: lines on stderr, a progress bar if that is a terminal, and with `--json`,
/// events on stdout. Every line is made printable here. One thread uses it.
class Output {
 public:
  Output() = default;
  ~Output() { clear_progress(); }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  /// `--json`, `--quiet` and `--verbose`.
  void add_options(Arguments& arguments);
  bool wants_json() const { return json_; }

  /// An error or a warning, which `--quiet` does not hide.
  void problem(std::string_view line);
  /// A warning about the run as a whole, which is an event too.
  void notice(std::string_view line);
  /// One input that failed while the rest go on, which is an event too.
  void failed(const std::filesystem::path& input, std::string_view message);
  void status(std::string_view line);
  /// Only with `--verbose`.
  void detail(std::string_view line);
  /// A line of a list or a table on stdout, unless JSON takes its place.
  void result(std::string_view line);
  /// The same, parted by tabs.
  void fields(std::vector<std::string> values);
  void event(const JsonObject& event);

  /// Whether enough time has passed to show progress again. Each true starts the wait afresh.
  bool is_progress_due();
  /// Draws the bar, which the next line replaces.
  void progress(std::string_view label, double fraction, std::optional<double> seconds_left);

 private:
  void say(std::string_view line);
  void clear_progress();

  bool json_ = false;
  bool quiet_ = false;
  bool verbose_ = false;
  std::optional<Stopwatch> since_progress_;
  int drawn_columns_ = 0;
};

/// The time left at the pace so far. None until the pace means something.
std::optional<double> seconds_left(double elapsed, double fraction);

}  // namespace unbraid::cli
