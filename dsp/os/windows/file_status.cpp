#include "dsp/os/file_status.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/windows/win32.h"

namespace unbraid {
namespace {

/// Without that flag a folder cannot be opened.
win32::Handle open_to_inspect(const std::filesystem::path& path, DWORD access = FILE_READ_ATTRIBUTES) {
  return win32::open(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

}  // namespace

std::optional<FileId> file_id(const std::filesystem::path& path) {
  const win32::Handle file = path.empty() ? nullptr : open_to_inspect(path);
  return file ? win32::identity_of(file.get()) : std::nullopt;
}

std::optional<std::string> file_revision(const std::filesystem::path& path) {
  const win32::Handle file = open_to_inspect(path);
  const std::optional<FileId> id = file ? win32::identity_of(file.get()) : std::nullopt;
  if (!id) return std::nullopt;
  FILE_BASIC_INFO times{};
  LARGE_INTEGER size{};
  GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times);
  GetFileSizeEx(file.get(), &size);
  // Tag editors put the time of the last write back, but not that of the last change.
  return concat(id->device, ' ', id->inode, ' ', size.QuadPart, ' ', times.LastWriteTime.QuadPart, ' ',
                times.ChangeTime.QuadPart);
}

void check_writable_folder(const std::filesystem::path& folder) {
  const std::filesystem::path existing = nearest_existing(folder);
  // The top of the system's drive lets users add folders but not files.
  const win32::Handle opened = open_to_inspect(
      existing, FILE_READ_ATTRIBUTES | (existing == folder ? FILE_ADD_FILE : FILE_ADD_SUBDIRECTORY));
  if (!opened) throw file_error(folder, "write there", win32::last_error());
  FILE_BASIC_INFO status{};
  GetFileInformationByHandleEx(opened.get(), FileBasicInfo, &status, sizeof status);
  if ((status.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
    throw file_error(folder, "write there", make_error_code(std::errc::not_a_directory));
  }
}

bool needs_portable_names(const std::filesystem::path& /*folder*/) {
  return true;
}

}  // namespace unbraid
