#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/engine/library/sqlite.h"
#include "dsp/music/key.h"

// The forms that values have in the library's columns.

namespace unbraid {

/// From 0 to 23, so that keys sort round the Camelot wheel: 1A, 1B, 2A.
std::optional<int> key_column(std::optional<Key> key);
std::optional<Key> key_in(const sqlite::Statement& row, int column);

/// Text as it is searched and sorted: in lower case, with no accents and no apostrophes.
std::string folded_column(std::string_view text);

}  // namespace unbraid
