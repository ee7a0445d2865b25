#pragma once

#include <array>
#include <string_view>

namespace unbraid {

/// The files that put stems on a DAW's grid.
enum class SessionFormat { midi, reaper, dawproject };

// Both in that order.
inline constexpr std::array<std::string_view, 3> kSessionFormatNames{"midi", "reaper", "dawproject"};
inline constexpr std::array<std::string_view, 3> kSessionExtensions{"mid", "rpp", "dawproject"};

}  // namespace unbraid
