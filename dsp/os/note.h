#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// A note is a short text that is made in one step and needs no block of the disk: the target of a link, or on
// Windows a file so small that NTFS keeps it in its table.

namespace unbraid {

std::optional<std::string> read_note(const std::filesystem::path& path);

/// Creates the folders. It leaves a note that is already there, and a failure is not reported.
void write_note(const std::filesystem::path& path, std::string_view text);

}  // namespace unbraid
