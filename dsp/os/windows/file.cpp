#include "dsp/os/file.h"

#include <algorithm>
#include <random>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/names.h"
#include "dsp/os/user_folders.h"
#include "dsp/os/windows/win32.h"

// After windows.h, which it needs.
#include <winioctl.h>

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr DWORD kReadWrite = GENERIC_READ | GENERIC_WRITE;
constexpr std::size_t kLongestTransfer = 16 << 20;  // a network share refuses much more at once

HANDLE as_handle(std::intptr_t handle) {
  return reinterpret_cast<HANDLE>(handle);
}

std::intptr_t released(win32::Handle handle) {
  return reinterpret_cast<std::intptr_t>(handle.release());
}

OVERLAPPED position_of(std::int64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return position;
}

bool is_folder(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(win32::long_path(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

std::intptr_t open_or_throw(const fs::path& path, DWORD access, DWORD disposition, std::string_view action) {
  win32::Handle handle;
  if (!win32::patiently([&] { return (handle = win32::open(path, access, disposition)) != nullptr; })) {
    throw file_error(path, action, win32::last_error());
  }
  return released(std::move(handle));
}

}  // namespace

File File::open_to_read(const fs::path& path) {
  if (is_folder(path)) throw file_error(path, "is a folder, not a file");
  File file(open_or_throw(path, GENERIC_READ, OPEN_EXISTING, "open"), path);
  if (GetFileType(as_handle(file.handle_)) != FILE_TYPE_DISK) throw file_error(path, "is not a regular file");
  return file;
}

File File::open_to_write(const fs::path& path) {
  return {open_or_throw(path, kReadWrite, OPEN_ALWAYS, "write"), path};
}

File File::open_existing(const fs::path& path) {
  return {open_or_throw(path, kReadWrite, OPEN_EXISTING, "write"), path};
}

std::optional<File> File::create_new(const fs::path& path) {
  if (is_folder(path)) return std::nullopt;  // which would be reported as a denial of access
  win32::Handle handle;
  if (win32::patiently([&] { return (handle = win32::open(path, kReadWrite, CREATE_NEW)) != nullptr; })) {
    return File(released(std::move(handle)), path);
  }
  const std::error_code code = win32::last_error();
  if (code == std::errc::file_exists) return std::nullopt;
  throw file_error(path, "write", code);
}

File File::scratch() {
  std::error_code code;
  const fs::path temporary = fs::temp_directory_path(code);
  for (const fs::path& folder : {cache_folder(), temporary}) {
    fs::create_directories(folder, code);
    std::random_device random;
    const fs::path name = folder / concat("unbraid-", random(), "-", random());
    win32::Handle handle = win32::open(name, kReadWrite, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
    if (handle) return {released(std::move(handle)), folder};
    code = win32::last_error();
  }
  throw file_error(temporary, "make a temporary file", code);
}

File::~File() {
  if (handle_ != -1) CloseHandle(as_handle(handle_));
}

std::int64_t File::size() const {
  LARGE_INTEGER size{};
  if (!GetFileSizeEx(as_handle(handle_), &size)) throw file_error(path_, "read", win32::last_error());
  return size.QuadPart;
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    OVERLAPPED position = position_of(offset);
    DWORD count = 0;
    if (!ReadFile(as_handle(handle_), bytes.data(), std::min(bytes.size(), kLongestTransfer), &count,
                  &position) &&
        GetLastError() != ERROR_HANDLE_EOF) {
      throw file_error(path_, "read", win32::last_error());
    }
    if (count == 0) throw file_error(path_, "the file is cut off");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    OVERLAPPED position = position_of(offset);
    DWORD count = 0;
    if (!WriteFile(as_handle(handle_), bytes.data(), std::min(bytes.size(), kLongestTransfer), &count,
                   &position)) {
      throw file_error(path_, "write", win32::last_error());
    }
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::resize(std::int64_t new_size) {
  // Unless a file is sparse, a write far into it waits for zeros to be written all the way there.
  DWORD unused = 0;
  if (new_size > size())
    DeviceIoControl(as_handle(handle_), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &unused, nullptr);
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = new_size;
  if (!SetFileInformationByHandle(as_handle(handle_), FileEndOfFileInfo, &end, sizeof end)) {
    throw file_error(path_, "write", win32::last_error());
  }
}

void File::sync() {
  if (FlushFileBuffers(as_handle(handle_))) return;
  if (GetLastError() != ERROR_INVALID_FUNCTION) throw file_error(path_, "write", win32::last_error());
}

Lock File::request_lock(Sharing sharing) {
  // A lock on Windows keeps readers and writers off its bytes, so it is on one that no file will reach.
  OVERLAPPED far_byte = position_of(std::int64_t{1} << 62);
  const DWORD flags =
      LOCKFILE_FAIL_IMMEDIATELY | (sharing == Sharing::exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
  if (LockFileEx(as_handle(handle_), flags, 0, 1, 0, &far_byte)) return Lock::taken;
  return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::busy : Lock::unsupported;
}

bool File::is_at(const fs::path& path) const {
  const std::optional<FileId> named = file_id(path);
  const std::optional<FileId> own = win32::identity_of(as_handle(handle_));
  if (!named || !own) return false;
  // Wine gives no volume for a file that was renamed while it was open.
  return own->device == 0 ? own->inode == named->inode : own == named;
}

void create_folders(const fs::path& folder) {
  if (is_folder(folder)) return;
  std::error_code code = make_folder(folder);
  if (code == std::errc::no_such_file_or_directory && folder.has_relative_path()) {
    create_folders(folder.parent_path());
    code = make_folder(folder);
  }
  if (code && !is_folder(folder)) throw file_error(folder, "create the folder", code);
}

}  // namespace unbraid
