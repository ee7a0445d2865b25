// Under Wine, the tools that the tests run are those of the Linux around it. Wine can start one but not wait
// for it, so a shell script does the waiting and leaves the exit code in a file.

#include "tests/support/process.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/child_process.h"
#include "dsp/os/windows/win32.h"
#include "tests/support/eventually.h"

namespace unbraid::test {
namespace {

std::string linux_path(const std::filesystem::path& path) {
  const FARPROC convert = GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
  if (convert == nullptr) throw Error("this test needs Wine");
  const char* const converted =
      reinterpret_cast<char* (*)(const wchar_t*)>(reinterpret_cast<void*>(convert))(path.c_str());
  if (converted == nullptr) throw file_error(path, "has no name on Linux");
  return converted;
}

std::string shell_word(const std::string& word) {
  const bool is_path = word.size() > 2 && word[1] == ':' && word[2] == '\\';
  std::string text = "'";
  for (const char letter : is_path ? linux_path(word) : word)
    text += letter == '\'' ? "'\\''" : concat(letter);
  return text + "' ";
}

}  // namespace

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& folder,
                 const std::string& input) {
  const auto stream = [&](const char* name) { return shell_word((streams_ / name).string()); };
  std::string script = concat("cd ", shell_word(absolute(folder).string()), "&& ");
  for (const std::string& word : words) script += shell_word(word);
  script += concat("<", stream("in"), ">", stream("out"), "2>", stream("err"), "\necho $? >", stream("draft"),
                   "\nmv ", stream("draft"), stream("code"));
  write_file_atomically(streams_ / "in", input);
  write_file_atomically(streams_ / "script", script);
  launch_child("Z:\\bin\\sh", {linux_path(streams_ / "script")});
}

Process::~Process() = default;

Outcome Process::wait() {
  if (!eventually([&] { return exists(streams_ / "code"); })) throw Error("the program did not end");
  return {std::stoi(contents_of(streams_ / "code")), out(), contents_of(streams_ / "err")};
}

}  // namespace unbraid::test
