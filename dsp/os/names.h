#pragma once

#include <filesystem>
#include <system_error>

// What each system supplies for changing the names in a folder. Outside dsp/os, use AtomicFile.

namespace unbraid {

/// In one step. A replaced file passes on its POSIX permissions.
std::error_code rename_replacing(const std::filesystem::path& from, const std::filesystem::path& to);

/// Fails with `file_exists` if anything has the name `to`, however recently it came.
std::error_code rename_unless_taken(const std::filesystem::path& from, const std::filesystem::path& to);

/// Makes a folder in one that exists. Fails with `file_exists` if anything has its name.
std::error_code make_folder(const std::filesystem::path& folder);

bool remove_name(const std::filesystem::path& file);

/// Makes the changes to a folder's names survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

}  // namespace unbraid
