#include "dsp/base/quantities.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/text.h"

namespace unbraid {
namespace {

std::string zero_padded(std::int64_t value, int digits) {
  const std::string text = concat(value);
  return std::string(std::max<std::int64_t>(digits - std::ssize(text), 0), '0') + text;
}

}  // namespace

std::string clock_text(double seconds, int decimals) {
  const std::int64_t per_second = std::llround(std::pow(10, decimals));
  const std::int64_t ticks = std::llround(std::abs(seconds) * static_cast<double>(per_second));
  const std::int64_t whole = ticks / per_second;
  const std::string minutes =
      whole < 3600 ? concat(whole / 60) : concat(whole / 3600, ':', zero_padded(whole / 60 % 60, 2));
  return concat(seconds < 0 && ticks > 0 ? "-" : "", minutes, ':', zero_padded(whole % 60, 2),
                decimals > 0 ? '.' + zero_padded(ticks % per_second, decimals) : "");
}

std::optional<double> parse_clock(std::string_view text) {
  constexpr double kTooLong = 1e9;  // so that a count of frames cannot overflow
  std::string digits(text.substr(0, text.find_last_not_of(' ') + 1));
  digits.erase(0, digits.find_first_not_of(' '));
  std::ranges::replace(digits, ',', '.');
  const char* const end = digits.data() + digits.size();
  const char* next = digits.data();
  double seconds = 0;
  for (int field = 0; field < 3; ++field) {
    double value = 0;
    const auto [stop, error] = std::from_chars(next, end, value, std::chars_format::fixed);
    if (error != std::errc() || std::signbit(value) || !(value < (field > 0 ? 60 : kTooLong))) break;
    seconds = seconds * 60 + value;
    if (stop == end) return seconds;
    if (*stop != ':' || value != std::floor(value)) break;
    next = stop + 1;
  }
  return std::nullopt;
}

std::string size_text(std::int64_t bytes) {
  constexpr std::array kUnits{"kB", "MB", "GB", "TB"};
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < kUnits.size(); ++unit) size /= 1000;
  return concat(fixed(size, size < 99.95 && unit > 0 ? 1 : 0), ' ', kUnits[unit]);
}

}  // namespace unbraid
