#include "dsp/os/child_process.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/piped_child.h"
#include "dsp/os/user_folders.h"
#include "dsp/os/windows/win32.h"

namespace unbraid {
namespace {

constexpr std::size_t kLongestPath = 32768;

/// The executable or the plugin that holds this code.
std::filesystem::path running_binary() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&running_binary), &module);
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), path.size()));
  return path;
}

/// Where the installer put the programs, or empty.
std::filesystem::path installed_folder() {
  std::wstring path(kLongestPath, L'\0');
  DWORD bytes = path.size() * sizeof(wchar_t);
  const LSTATUS status = RegGetValueW(HKEY_CURRENT_USER, LR"(Software\Unbraid)", L"Programs", RRF_RT_REG_SZ,
                                      nullptr, path.data(), &bytes);
  return status == ERROR_SUCCESS ? path.c_str() : L"";
}

/// A word as CommandLineToArgvW will read it back: backslashes are doubled only before a quotation mark.
std::wstring quoted_word(std::wstring_view word) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : word) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L'"';
}

/// Each variable ends in a zero, and so does the list.
std::wstring child_environment() {
  constexpr std::array kHostsOwn = {
      "ld_library_path=", "ld_preload=", "qt_plugin_path=", "qt_qpa_platform_plugin_path="};
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> block(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
  std::wstring variables;
  for (std::wstring_view variable = block.get(); !variable.empty();
       variable = variable.data() + variable.size() + 1) {
    const std::string text = lower_case(win32::to_utf8(variable));
    if (std::ranges::none_of(kHostsOwn, [&](const char* name) { return text.starts_with(name); })) {
      variables.append(variable).push_back(L'\0');
    }
  }
  return variables + L'\0';
}

/// The child prints to `output`, or to nowhere if that is null.
win32::Handle spawn_child(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                          HANDLE output) {
  std::wstring command = quoted_word(program.native());
  for (const std::string& argument : arguments) command += L' ' + quoted_word(win32::to_utf16(argument));
  std::wstring variables = child_environment();

  // With a list of its one handle, the child inherits none of the host's.
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<char> attributes(bytes);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &bytes);
  if (output != nullptr) {
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &output,
                              sizeof output, nullptr, nullptr);
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    start.StartupInfo.hStdOutput = output;
    start.StartupInfo.hStdError = output;
  }

  PROCESS_INFORMATION child{};
  const bool started =
      CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, output != nullptr,
                     CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                     variables.data(), nullptr, &start.StartupInfo, &child);
  const std::error_code failure = win32::last_error();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (!started) throw file_error(program, "run", failure);
  CloseHandle(child.hThread);
  return win32::Handle(child.hProcess);
}

}  // namespace

PipedChild::PipedChild(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (!CreatePipe(&read_end, &write_end, nullptr, 0)) throw file_error(program, "run", win32::last_error());
  win32::Handle ours(read_end);
  const win32::Handle theirs(write_end);
  child_ = reinterpret_cast<std::intptr_t>(spawn_child(program, arguments, write_end).release());
  output_ = reinterpret_cast<std::intptr_t>(ours.release());
}

PipedChild::~PipedChild() {
  CloseHandle(reinterpret_cast<HANDLE>(output_));
  if (child_ == 0) return;
  TerminateProcess(reinterpret_cast<HANDLE>(child_), 1);
  succeeded();
}

bool PipedChild::read_into(std::string& text) const {
  const auto pipe = reinterpret_cast<HANDLE>(output_);
  DWORD count = 0;
  // An anonymous pipe cannot be waited for with a limit.
  if (!PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr)) return false;
  if (count == 0) {
    Sleep(10);
    return true;
  }
  std::array<char, 4096> bytes{};
  if (!ReadFile(pipe, bytes.data(), bytes.size(), &count, nullptr)) return false;
  text.append(bytes.data(), count);
  return true;
}

bool PipedChild::succeeded() {
  const win32::Handle child(reinterpret_cast<HANDLE>(child_));
  child_ = 0;
  WaitForSingleObject(child.get(), INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(child.get(), &status);
  return status == 0;
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
  // No higher than the folder that holds a plugin's bundle, since any user may make a folder at the top of a
  // drive.
  const std::filesystem::path beside = running_binary().parent_path();
  std::vector<std::filesystem::path> folders = {beside};
  const std::filesystem::path bundle = beside.parent_path().parent_path();
  if (bundle.extension() == ".vst3" && bundle.parent_path().has_relative_path()) {
    folders.push_back(bundle.parent_path() / "bin");
  }
  folders.push_back(installed_folder());
  std::istringstream path(environment("PATH").value_or(""));
  for (std::string folder; std::getline(path, folder, ';');) folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    std::filesystem::path program = folder / concat(name, ".exe");
    if (folder.has_root_directory() && file_id(program)) return program;
  }
  return std::nullopt;
}

void launch_child(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  spawn_child(program, arguments, nullptr);
}

}  // namespace unbraid
