#pragma once

#include <string>

#include "dsp/os/file.h"

namespace unbraid {

/// 64 hexadecimal digits.
std::string sha256_of(const File& file, const std::stop_token& stop = {});

}  // namespace unbraid
