#pragma once

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "dsp/os/file_status.h"

// What the files of this folder share.

namespace unbraid::win32 {

/// Neither throws: what is not valid text becomes U+FFFD.
std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// The common failures become their POSIX equivalents, so that every system has the same tests and messages.
std::error_code error_code(DWORD code);
inline std::error_code last_error() {
  return error_code(GetLastError());
}

/// The absolute form with the prefix `\\?\`, which the limit of 260 characters does not apply to.
std::wstring long_path(const std::filesystem::path& path);

struct CloseHandle {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseHandle>;

/// Opens a file or folder, and lets others read, write, rename and remove it. Null if that fails.
Handle open(const std::filesystem::path& path, DWORD access, DWORD disposition = OPEN_EXISTING,
            DWORD flags = 0);

std::optional<FileId> identity_of(HANDLE file);

/// Calls `attempt` until it succeeds, or fails for more than a moment's reason. A virus scanner holds each
/// new file briefly, and a removed file keeps its name until its last reader has closed it.
template <class Attempt>
bool patiently(Attempt attempt) {
  for (DWORD milliseconds = 1;; milliseconds *= 2) {
    if (attempt()) return true;
    const DWORD code = GetLastError();
    const bool passing =
        code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED || code == ERROR_DELETE_PENDING;
    if (!passing || milliseconds > 256) return false;
    Sleep(milliseconds);
  }
}

}  // namespace unbraid::win32
