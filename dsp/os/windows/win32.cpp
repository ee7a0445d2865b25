#include "dsp/os/windows/win32.h"

#include <array>

#include "dsp/base/text.h"

namespace unbraid::win32 {
namespace {

/// The standard library's own gives its messages in the old code page.
class Category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "windows"; }

  std::string message(int code) const override {
    std::array<wchar_t, 512> text{};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   nullptr, code, 0, text.data(), text.size(), nullptr);
    return concat(to_utf8(text.data()), "(error ", code, ")");
  }
};

}  // namespace

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), narrow.data(), narrow.size(),
                                    nullptr, nullptr));
  return narrow;
}

std::error_code error_code(DWORD code) {
  using std::errc;
  constexpr DWORD kDiskQuotaExceeded = 1295;  // which MinGW's headers lack
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return make_error_code(errc::no_such_file_or_directory);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return make_error_code(errc::file_exists);
    case ERROR_ACCESS_DENIED:
      return make_error_code(errc::permission_denied);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case kDiskQuotaExceeded:
      return make_error_code(errc::no_space_on_device);
    default:
      static const Category category;
      return {static_cast<int>(code), category};
  }
}

std::wstring long_path(const std::filesystem::path& path) {
  const wchar_t* const given = path.empty() ? L"." : path.c_str();
  std::wstring full(GetFullPathNameW(given, 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(given, full.size(), full.data(), nullptr));
  if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Handle open(const std::filesystem::path& path, DWORD access, DWORD disposition, DWORD flags) {
  const HANDLE handle =
      CreateFileW(long_path(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::optional<FileId> identity_of(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION status{};
  if (!GetFileInformationByHandle(file, &status)) return std::nullopt;
  return FileId{status.dwVolumeSerialNumber,
                std::uint64_t{status.nFileIndexHigh} << 32 | status.nFileIndexLow};
}

}  // namespace unbraid::win32
