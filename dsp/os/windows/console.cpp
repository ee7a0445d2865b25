#include "dsp/os/console.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <atomic>

#include "dsp/os/windows/win32.h"

// After windows.h, which they need.
#include <shellapi.h>
#include <shlwapi.h>

namespace unbraid {
namespace {

std::atomic<bool> interrupted = false;

/// Never destroyed, since the handler's thread may use it while the program ends.
std::stop_source& interrupt_source() {
  static auto* const source = new std::stop_source;
  return *source;
}

/// Runs on a thread of its own. Returning false lets Windows end the process.
BOOL WINAPI on_interrupt(DWORD /*event*/) {
  constexpr DWORD kGraceMilliseconds = 900;
  if (interrupted.exchange(true)) return FALSE;
  interrupt_source().request_stop();
  Sleep(kGraceMilliseconds);
  return FALSE;
}

/// Adds the paths that match `pattern` to `found`. Any part of it after position `from` may have wildcards.
void add_matches(const std::wstring& pattern, std::size_t from, std::vector<std::string>& found) {
  const std::size_t wildcard = pattern.find_first_of(L"*?", from);
  if (wildcard == std::wstring::npos) {
    if (file_id(pattern)) found.push_back(win32::to_utf8(pattern));
    return;
  }
  const std::size_t start = pattern.find_last_of(L"\\/:", wildcard) + 1;
  const std::size_t end = std::min(pattern.find_first_of(L"\\/", wildcard), pattern.size());
  const std::wstring folder = pattern.substr(0, start);
  const std::wstring mask = pattern.substr(start, end - start);

  // Windows's own search would also match the short names of files, so that *.wav finds a.wave.
  WIN32_FIND_DATAW entry{};
  const HANDLE search = FindFirstFileW(win32::long_path(folder + L"*").c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return;
  do {
    const std::wstring name = entry.cFileName;
    const bool hidden = name.starts_with(L'.') || (entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) != 0;
    if (!hidden && PathMatchSpecExW(name.c_str(), mask.c_str(), PMSF_DONT_STRIP_SPACES) == S_OK) {
      add_matches(folder + name + pattern.substr(end), start + name.size(), found);
    }
  } while (FindNextFileW(search, &entry));
  FindClose(search);
}

std::vector<std::string> expand_wildcards(const std::wstring& word) {
  const std::size_t from = word.starts_with(LR"(\\?\)") ? 4 : 0;
  std::vector<std::string> found;
  if (!word.starts_with(L'-') && word.find_first_of(L"*?", from) != std::wstring::npos)
    add_matches(word, from, found);
  if (found.empty()) return {win32::to_utf8(word)};
  std::ranges::sort(found);
  return found;
}

}  // namespace

// `argv` is in the old code page, which cannot hold every name.
std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                                LocalFree);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) {
    std::ranges::move(expand_wildcards(words[index]), std::back_inserter(arguments));
  }
  return arguments;
}

void use_binary_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

void write_text(std::string_view text, std::FILE* stream) {
  const HANDLE handle = GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  if (DWORD unused = 0; GetConsoleMode(handle, &unused)) {
    const std::wstring wide = win32::to_utf16(text);
    WriteConsoleW(handle, wide.data(), wide.size(), &unused, nullptr);
    return;
  }
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::optional<int> terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen)) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool has_display() {
  return true;
}

std::stop_token stop_on_interrupt() {
  SetConsoleCtrlHandler(on_interrupt, TRUE);
  return interrupt_source().get_token();
}

void die_if_interrupted() {
  if (interrupted) ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace unbraid
