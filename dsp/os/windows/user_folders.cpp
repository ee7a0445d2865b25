#include "dsp/os/user_folders.h"

#include "dsp/os/usual_folders.h"
#include "dsp/os/windows/win32.h"

// After windows.h, which it needs.
#include <shlobj.h>

namespace unbraid {
namespace {

std::filesystem::path known_folder(const KNOWNFOLDERID& id) {
  wchar_t* text = nullptr;
  const bool found = SUCCEEDED(SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &text));
  const std::unique_ptr<void, decltype(&CoTaskMemFree)> owner(text, CoTaskMemFree);
  return found ? std::filesystem::path(text) : std::filesystem::temp_directory_path();
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const std::wstring wide_name = win32::to_utf16(name);
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), value.size()));
  if (value.empty()) return std::nullopt;
  return win32::to_utf8(value);
}

std::filesystem::path home_folder() {
  return known_folder(FOLDERID_Profile);
}

UsualFolders usual_folders() {
  // Models and captures are too large to follow a user from one computer to the next, as settings do.
  const std::filesystem::path local = known_folder(FOLDERID_LocalAppData) / "Unbraid";
  return {.cache = local / "cache",
          .data = local / "data",
          .config = known_folder(FOLDERID_RoamingAppData) / "Unbraid"};
}

}  // namespace unbraid
