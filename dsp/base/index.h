#pragma once

#include <cstddef>

namespace unbraid {

/// A count or offset in memory. Signed, since padding makes positions negative.
using Index = std::ptrdiff_t;

/// Rounds towards minus infinity. `divisor` is positive, here and below.
constexpr Index floor_div(Index value, Index divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr Index ceil_div(Index value, Index divisor) {
  return -floor_div(-value, divisor);
}

constexpr Index round_up(Index value, Index multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace unbraid
