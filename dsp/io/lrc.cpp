#include "dsp/io/lrc.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "dsp/base/text.h"
#include "dsp/io/text_lines.h"

namespace unbraid {
namespace {

constexpr std::size_t kLongestLrcTime = 12;
/// A chorus is written once, after each of its times.
constexpr std::size_t kMostTimesOfALine = 100;

/// "01:02.50", or with three decimals where two would not be exact.
std::string lrc_time(double seconds) {
  const std::int64_t milliseconds = std::llround(std::max(seconds, 0.0) * 1000);
  const std::int64_t minutes = milliseconds / 60'000;
  const std::string rest = concat(100'000 + milliseconds % 60'000).substr(1);
  return concat(minutes < 10 ? "0" : "", minutes, ':', rest.substr(0, 2), '.',
                rest.substr(2, milliseconds % 10 == 0 ? 2 : 3));
}

/// Minutes, seconds, and perhaps decimals after a point, a comma or a second colon.
std::optional<double> parse_lrc_time(std::string_view text) {
  const char* const end = text.data() + text.size();
  unsigned minutes = 0;
  unsigned seconds = 0;
  unsigned decimals = 0;
  const auto [colon, no_minutes] = std::from_chars(text.data(), text.data() + text.size(), minutes);
  if (no_minutes != std::errc() || colon == end || *colon != ':') return std::nullopt;
  const auto [point, no_seconds] = std::from_chars(colon + 1, end, seconds);
  if (no_seconds != std::errc()) return std::nullopt;
  const double whole = 60.0 * minutes + seconds;
  if (point == end) return whole;
  if (*point != '.' && *point != ',' && *point != ':') return std::nullopt;
  if (std::from_chars(point + 1, end, decimals).ptr != end) return std::nullopt;
  return whole + decimals / std::pow(10.0, static_cast<double>(end - point - 1));
}

/// `[offset:+500]` shows every line half a second sooner.
double lrc_offset(std::string_view text) {
  constexpr std::string_view kName = "[offset:";
  const std::size_t found = lower_case(text).find(kName);
  if (found == std::string::npos) return 0;
  text.remove_prefix(std::min(text.find_first_not_of(" +", found + kName.size()), text.size()));
  int milliseconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), milliseconds);
  return milliseconds / 1000.0;
}

/// Takes a time between `opening` and `closing` off the front of `text`, if one is there.
std::optional<double> take_lrc_time(std::string_view& text, char opening, char closing) {
  const std::size_t end = text.substr(0, kLongestLrcTime + 2).find(closing);
  if (!text.starts_with(opening) || end == std::string_view::npos) return std::nullopt;
  const std::optional<double> seconds = parse_lrc_time(text.substr(1, end - 1));
  if (seconds) text.remove_prefix(end + 1);
  return seconds;
}

std::string without_word_times(std::string_view text) {
  std::string words;
  while (!text.empty()) {
    if (take_lrc_time(text, '<', '>') || take_lrc_time(text, '[', ']')) continue;
    const bool second_space = text.front() == ' ' && words.ends_with(' ');
    if (!second_space) words += text.front();
    text.remove_prefix(1);
  }
  return std::string(trimmed(words));
}

/// None if the line has times, and the output holds none of them.
std::optional<std::string> retimed_line(std::string_view line, const Retiming& retiming, double offset) {
  std::string result;
  bool had_time = false;
  bool has_time = false;
  while (!line.empty()) {
    const char opening = line.front();
    const std::optional<double> stated =
        opening == '<' ? take_lrc_time(line, '<', '>') : take_lrc_time(line, '[', ']');
    if (!stated) {
      result += opening;
      line.remove_prefix(1);
      continue;
    }
    const double seconds = std::max(*stated - offset, 0.0);
    if (opening == '<') {
      result += concat('<', lrc_time(retiming.mapped(seconds)), '>');
      continue;
    }
    had_time = true;
    if (const std::optional<double> moved = retiming.moved(seconds)) {
      result += concat('[', lrc_time(*moved), ']');
      has_time = true;
    }
  }
  return had_time && !has_time ? std::nullopt : std::optional(result);
}

}  // namespace

std::vector<Mark> parse_lrc(std::string_view text) {
  const double offset = lrc_offset(text);
  std::vector<Mark> marks;
  for (std::string_view line : trimmed_lines(text)) {
    std::vector<double> starts;
    while (const std::optional<double> stated = take_lrc_time(line, '[', ']')) {
      if (starts.size() < kMostTimesOfALine) starts.push_back(std::max(*stated - offset, 0.0));
      line = trimmed(line);
    }
    const std::string words = without_word_times(line);
    for (const double start : starts) marks.push_back({.start = start, .label = words});
  }
  std::ranges::stable_sort(marks, {}, &Mark::start);
  return marks;
}

std::string lrc_text(const std::vector<Mark>& lines) {
  std::string text;
  for (const Mark& line : lines) {
    std::string words = line.label;
    std::erase_if(words, [](char letter) { return letter == '\n' || letter == '\r'; });
    text += concat('[', lrc_time(line.start), ']', words, '\n');
  }
  return text;
}

std::size_t retime_lrc(std::string& text, const Retiming& retiming) {
  if (retiming == Retiming{}) return 0;
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const double offset = lrc_offset(text);
  std::string result(text.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  std::size_t dropped = 0;
  for (std::string_view rest = std::string_view(text).substr(result.size()); !rest.empty();) {
    std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1;
    if (rest.substr(length - 1).starts_with("\r\n")) ++length;
    const std::string_view line = rest.substr(0, length);
    rest.remove_prefix(length);
    // The offset is now in the times, and the length is no longer true.
    const std::string name = lower_case(line.substr(0, line.find(':')));
    if (name == "[offset" || name == "[length") continue;
    const std::optional<std::string> moved = retimed_line(line, retiming, offset);
    result += moved.value_or("");
    if (!moved) ++dropped;
  }
  text = std::move(result);
  return dropped;
}

}  // namespace unbraid
