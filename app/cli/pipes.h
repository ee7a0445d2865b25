#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>

#include "dsp/os/work_folder.h"

// Containers need seeking, and a song's level must be known before it is split. So what comes down a pipe, or
// goes down one, is a whole file on the way.

namespace unbraid::cli {

/// In place of a file's name.
constexpr const char* kStandardStream = "-";
constexpr std::int64_t kMaxPipedBytes = std::int64_t{64} << 30;

/// Saves all of standard input in `folder`, as a file called "stdin".
std::filesystem::path save_standard_input(const WorkFolder& folder, const std::stop_token& stop);

void send_to_standard_output(const std::filesystem::path& path, const std::stop_token& stop);

}  // namespace unbraid::cli
