#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// The length in bytes of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  char32_t code = lead & (0xffU >> (length + 1));
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  // Below these lie overlong forms and, for two bytes, the C1 controls.
  constexpr std::array<char32_t, 3> kLowest{0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  // These break a line, or turn the text that follows them around.
  const bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= kLowest[length - 2] && code <= 0x10ffff && !surrogate && !moves_text ? length : 0;
}

}  // namespace

std::string fixed(double value, int decimals) {
  std::array<char, 400> digits{};  // the largest double has 309
  char* const first = digits.data();
  return {first, std::to_chars(first, first + digits.size(), value, std::chars_format::fixed, decimals).ptr};
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    const auto byte = static_cast<unsigned char>(text.front());
    safe += length > 0 ? concat(text.substr(0, length)) : concat("\\x", kHex[byte >> 4], kHex[byte & 15]);
    text.remove_prefix(length > 0 ? length : 1);
  }
  return safe;
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 200 && name.front() != '.' &&
         name.find_first_of("/\\") == std::string_view::npos && printable(name) == name;
}

}  // namespace unbraid
