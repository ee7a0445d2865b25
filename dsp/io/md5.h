#pragma once

#include <string>
#include <string_view>

namespace unbraid {

/// 32 hexadecimal digits. It is only for looking things up in other programs' tables.
std::string md5_of(std::string_view bytes);

}  // namespace unbraid
