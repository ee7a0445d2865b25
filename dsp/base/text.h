#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

namespace unbraid {

/// Joins strings and numbers. Unlike a stream, it ignores the locale, which a plugin's host may have set.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      std::array<char, 32> digits{};
      text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text += concat(before, part);
    before = separator;
  }
  return text;
}

/// `value` with a fixed number of decimals.
std::string fixed(double value, int decimals);

/// ASCII letters in lower case; other bytes as they are.
std::string lower_case(std::string_view text);

/// Valid UTF-8 on one line: control characters and stray bytes become "\xNN", so a terminal obeys none.
std::string printable(std::string_view text);

/// Whether `name` is safe as the name of a file: short and printable, with no separator and no leading dot.
bool is_plain_name(std::string_view name);

}  // namespace unbraid
