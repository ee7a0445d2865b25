#include "app/engine/library/columns.h"

#include <utf8proc.h>

#include "app/engine/export/unicode.h"

namespace unbraid {

std::optional<int> key_column(std::optional<Key> key) {
  if (!key) return std::nullopt;
  const int hour = std::stoi(key->camelot());
  return 2 * (hour - 1) + (key->mode == Mode::major ? 1 : 0);
}

std::optional<Key> key_in(const sqlite::Statement& row, int column) {
  if (row.is_null(column)) return std::nullopt;
  const std::int64_t place = row.integer(column);
  return key_named(std::to_string(place / 2 + 1) + (place % 2 == 0 ? 'A' : 'B'));
}

std::string folded_column(std::string_view text) {
  // Lumping makes every kind of apostrophe, dash and space the plain one.
  constexpr int kOptions =
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_LUMP;
  const std::string valid = valid_utf8(text, '?');
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()), std::ssize(valid), &mapped,
                   static_cast<utf8proc_option_t>(kOptions));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  std::string folded = length < 0 ? valid : std::string(mapped, mapped + length);
  std::erase(folded, '\'');
  return folded;
}

}  // namespace unbraid
