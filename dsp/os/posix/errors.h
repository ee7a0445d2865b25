#pragma once

#include <cerrno>
#include <system_error>

namespace unbraid {

inline std::error_code last_error() {
  return {errno, std::generic_category()};
}

}  // namespace unbraid
