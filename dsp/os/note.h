#pragma once

#include <filesystem>
#include <optional>
#include <string>

// A note is a short text kept as the target of a link, which is made in one step and needs no block of the
// disk.

namespace unbraid {

std::optional<std::string> read_note(const std::filesystem::path& path);

/// Creates the folders. It leaves a note that is already there, and a failure is not reported.
void write_note(const std::filesystem::path& path, std::string_view text);

}  // namespace unbraid
