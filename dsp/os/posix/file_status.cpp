#include "dsp/os/file_status.h"

#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/mount.h>
#else
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#endif

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/posix/errors.h"

namespace unbraid {

std::optional<FileId> file_id(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{static_cast<std::uint64_t>(status.st_dev), status.st_ino};
}

std::optional<std::string> file_revision(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  // Tag editors put the time of modification back, but nothing can put back that of the last change.
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  return concat(status.st_dev, ' ', status.st_ino, ' ', status.st_size, ' ', status.st_mtime, ' ',
                changed.tv_sec, '.', changed.tv_nsec);
}

void check_writable_folder(const std::filesystem::path& folder) {
  // The dot makes it fail for anything but a folder.
  if (access((nearest_existing(folder) / ".").c_str(), W_OK | X_OK) != 0) {
    throw file_error(folder, "write there", last_error());
  }
}

bool needs_portable_names(const std::filesystem::path& folder) {
  const std::filesystem::path existing = nearest_existing(folder);
  struct statfs volume{};
  if (statfs(existing.c_str(), &volume) != 0) return false;
#ifdef __APPLE__
  const std::string_view type = volume.f_fstypename;
  return type == "msdos" || type == "exfat" || type == "ntfs" || type == "smbfs";
#else
  constexpr std::uint32_t kNtfs = 0x5346544e;
  constexpr std::uint32_t kNtfs3 = 0x7366746e;
  switch (static_cast<std::uint32_t>(volume.f_type)) {
    case MSDOS_SUPER_MAGIC:
    case EXFAT_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case kNtfs:
    case kNtfs3:
      return true;
    case FUSE_SUPER_MAGIC:  // on a disk, it is ntfs-3g or exfat-fuse
      return major(file_id(existing).value_or(FileId{}).device) != 0;
    default:
      return false;
  }
#endif
}

}  // namespace unbraid
