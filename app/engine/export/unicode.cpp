#include "app/engine/export/unicode.h"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <iterator>
#include <memory>

namespace unbraid {
namespace {

const utf8proc_uint8_t* code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string mapped_text(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(code_units(text), std::ssize(text), &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text) : std::string(mapped, mapped + length);
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  char32_t high_surrogate = 0;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const char32_t unit = static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
                          static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
    if ((unit & 0xfc00) == 0xd800) {
      high_surrogate = unit & 0x3ff;
    } else {
      text += utf8_of((unit & 0xfc00) == 0xdc00 ? 0x10000 + (high_surrogate << 10) + (unit & 0x3ff) : unit);
    }
  }
  return text;
}

}  // namespace

std::string without_byte_order_mark(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return from_utf16(bytes.substr(2), true);
  return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

std::string from_latin1(std::string_view bytes) {
  constexpr std::u16string_view kFrom0x80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (const unsigned char byte : bytes)
    text += utf8_of((byte & 0xe0) == 0x80 ? kFrom0x80[byte - 0x80] : byte);
  return text;
}

std::string utf8_of(char32_t code) {
  std::array<utf8proc_uint8_t, 4> units{};
  const utf8proc_ssize_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), units.data());
  return {units.begin(), units.begin() + length};
}

std::string valid_utf8(std::string_view text, char stand_in) {
  std::string valid;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(code_units(text), std::ssize(text), &code);
    valid += length > 0 ? text.substr(0, length) : std::string_view(&stand_in, 1);
    text.remove_prefix(length > 0 ? length : 1);
  }
  return valid;
}

std::string composed(std::string_view text) {
  return mapped_text(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::string decomposed(std::string_view text) {
  return mapped_text(text, UTF8PROC_STABLE | UTF8PROC_DECOMPOSE);
}

std::string case_folded(std::string_view text) {
  return mapped_text(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

}  // namespace unbraid
