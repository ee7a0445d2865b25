#pragma once

#include <string_view>

// Files of resources/ that are compiled in.

namespace unbraid {

std::string_view builtin_model_bytes();
std::string_view builtin_encoder_bytes();
std::string_view catalogue_bytes();

}  // namespace unbraid
