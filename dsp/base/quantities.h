#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Times and sizes, as people read and type them.

namespace unbraid {

/// "1:05.250", or "1:01:05.250" from an hour on.
std::string clock_text(double seconds, int decimals = 0);

/// Reads seconds, m:ss or h:mm:ss, with a point or a comma before any decimals.
std::optional<double> parse_clock(std::string_view text);

/// "1.5 GB".
std::string size_text(std::int64_t bytes);

}  // namespace unbraid
