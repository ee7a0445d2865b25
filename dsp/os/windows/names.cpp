#include "dsp/os/names.h"

#include <cstring>
#include <vector>

#include "dsp/os/windows/win32.h"

namespace unbraid {
namespace {

std::error_code move_file(const std::filesystem::path& from, const std::filesystem::path& to, DWORD flags) {
  const std::wstring old_name = win32::long_path(from);
  const std::wstring new_name = win32::long_path(to);
  const auto move = [&] {
    return MoveFileExW(old_name.c_str(), new_name.c_str(), flags | MOVEFILE_WRITE_THROUGH);
  };
  return win32::patiently(move) ? std::error_code() : win32::last_error();
}

/// The only way to replace a file that somebody is reading. It needs NTFS.
bool replace_as_posix_does(const std::filesystem::path& from, const std::filesystem::path& to) {
  // FileRenameInfoEx and its flags, which MinGW's headers lack.
  constexpr auto kRenameWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceAsPosixDoes = 0x1 | 0x2;
  const win32::Handle file = win32::open(from, DELETE, OPEN_EXISTING, FILE_FLAG_WRITE_THROUGH);
  const std::wstring name = win32::long_path(to);
  const std::size_t name_bytes = name.size() * sizeof(wchar_t);
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_bytes);
  std::memcpy(request.data(), &kReplaceAsPosixDoes, sizeof kReplaceAsPosixDoes);
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = name_bytes;
  std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(), name_bytes);
  return file && SetFileInformationByHandle(file.get(), kRenameWithFlags, request.data(), request.size());
}

}  // namespace

std::error_code rename_replacing(const std::filesystem::path& from, const std::filesystem::path& to) {
  return replace_as_posix_does(from, to) ? std::error_code() : move_file(from, to, MOVEFILE_REPLACE_EXISTING);
}

std::error_code rename_unless_taken(const std::filesystem::path& from, const std::filesystem::path& to) {
  return move_file(from, to, 0);
}

std::error_code make_folder(const std::filesystem::path& folder) {
  return CreateDirectoryW(win32::long_path(folder).c_str(), nullptr) ? std::error_code()
                                                                     : win32::last_error();
}

bool remove_name(const std::filesystem::path& file) {
  return DeleteFileW(win32::long_path(file).c_str());
}

/// The renames above are written through.
void sync_folder(const std::filesystem::path& /*folder*/) {}

}  // namespace unbraid
