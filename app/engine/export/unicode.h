#pragma once

#include <string>
#include <string_view>

namespace unbraid {

/// Text without its byte order mark, and in UTF-8 if that mark said UTF-16.
std::string without_byte_order_mark(std::string_view bytes);

/// Windows-1252, which is Latin-1 with more punctuation and letters, as UTF-8.
std::string from_latin1(std::string_view bytes);

std::string utf8_of(char32_t code);
/// With `stand_in` for each byte that is not part of a character.
std::string valid_utf8(std::string_view text, char stand_in);

// These three leave text that is not UTF-8 as it is.

/// An accented letter as one character, as most systems write it; or as two, as macOS has.
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);
/// The same for any two names that a file system may take for one.
std::string case_folded(std::string_view text);

}  // namespace unbraid
