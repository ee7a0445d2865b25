#include "app/cli/output.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/os/console.h"

namespace unbraid::cli {
namespace {

/// The columns that a byte of UTF-8 adds. Most of what lies from U+3000 on is twice as wide.
int columns_of_byte(unsigned char byte) {
  return (byte & 0xc0) == 0x80 ? 0 : byte >= 0xe3 ? 2 : 1;
}

}  // namespace

void print(std::string_view text) {
  write_text(text, stdout);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

int columns_of(std::string_view text) {
  int columns = 0;
  for (const char byte : printable(text)) columns += columns_of_byte(byte);
  return columns;
}

std::string padded(std::string_view text, int columns) {
  std::string fitted;
  for (const char byte : printable(text)) {
    if (columns_of_byte(byte) > columns) break;
    columns -= columns_of_byte(byte);
    fitted += byte;
  }
  return fitted.append(std::max(columns, 0), ' ');
}

void Output::add_options(Arguments& arguments) {
  arguments.flag("--json", "Print progress and results as JSON lines", json_);
  arguments.flag("-q,--quiet", "Say only what goes wrong", quiet_);
  arguments.flag("-v,--verbose", "Say more", verbose_);
}

void Output::problem(std::string_view line) {
  say(concat("unbraid: ", line));
}

void Output::notice(std::string_view line) {
  event(json_event("notice").text("message", line));
  problem(line);
}

void Output::failed(const std::filesystem::path& input, std::string_view message) {
  event(json_event("failed").text("input", input.string()).text("message", message));
  problem(message);
}

void Output::status(std::string_view line) {
  if (!quiet_) say(line);
}

void Output::detail(std::string_view line) {
  if (verbose_) status(line);
}

void Output::result(std::string_view line) {
  clear_progress();
  if (!json_) print(printable(line.substr(0, line.find_last_not_of(' ') + 1)) + '\n');
}

void Output::fields(std::vector<std::string> values) {
  clear_progress();
  for (std::string& value : values) value = printable(value);
  if (!json_) print(join(values, "\t") + '\n');
}

void Output::event(const JsonObject& event) {
  if (!json_) return;
  clear_progress();
  print(event.dump() + '\n');
}

bool Output::is_progress_due() {
  if (since_progress_ && since_progress_->seconds() < (json_ ? 0.5 : 0.1)) return false;
  since_progress_.emplace();
  return true;
}

void Output::progress(std::string_view label, double fraction, std::optional<double> seconds_left) {
  const std::optional<int> terminal = terminal_columns();
  if (quiet_ || !terminal) return;
  const int width = std::min(*terminal - 1, 100);  // writing to the last column would wrap
  const int cells = width / 4;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const auto filled = static_cast<int>(fraction * cells);
  const std::string meter = concat(" [", std::string(filled, '#'), std::string(cells - filled, '-'), "] ",
                                   padded(concat(static_cast<int>(100 * fraction), '%'), 5),
                                   padded(seconds_left ? clock_text(*seconds_left) + " left" : "", 13));
  write_text('\r' + padded(padded(label, width - columns_of(meter)) + meter, width), stderr);
  drawn_columns_ = width;
}

void Output::say(std::string_view line) {
  clear_progress();
  write_text(printable(line) + '\n', stderr);
}

void Output::clear_progress() {
  if (drawn_columns_ > 0) write_text(concat('\r', std::string(drawn_columns_, ' '), '\r'), stderr);
  drawn_columns_ = 0;
}

std::optional<double> seconds_left(double elapsed, double fraction) {
  if (elapsed < 0.5 || fraction <= 0) return std::nullopt;
  return elapsed * std::max(1 - fraction, 0.0) / fraction;
}

}  // namespace unbraid::cli
