#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// Each of these follows links.

namespace unbraid {

/// Tells a file or folder from every other, by whichever path it is reached.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  auto operator<=>(const FileId&) const = default;
};

/// None if nothing is there.
std::optional<FileId> file_id(const std::filesystem::path& path);

/// Text that differs for another file, and after any change to this one.
std::optional<std::string> file_revision(const std::filesystem::path& path);

/// `path` or the nearest of its parents that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

/// Throws unless files can be made in `folder`, or the folder itself if it is missing. Creates nothing.
void check_writable_folder(const std::filesystem::path& folder);

/// Whether `folder`, which may be missing, is on a file system with Windows's rules for names: FAT, exFAT,
/// NTFS or SMB, or any at all on Windows.
bool needs_portable_names(const std::filesystem::path& folder);

}  // namespace unbraid
