#include "dsp/os/child_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())  // the variable itself is hidden from a plugin
#endif

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>
#include <sstream>

#include "dsp/base/error.h"
#include "dsp/os/piped_child.h"
#include "dsp/os/posix/errors.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

/// The executable or the shared library that holds this code.
std::filesystem::path running_binary() {
  Dl_info info{};
  const bool named = dladdr(reinterpret_cast<void*>(&running_binary), &info) != 0 &&
                     std::string_view(info.dli_fname).find('/') != std::string_view::npos;
  std::error_code ignored;
  return std::filesystem::canonical(named ? info.dli_fname : "/proc/self/exe", ignored);
}

std::vector<char*> child_environment() {
  constexpr std::array kHostsOwn = {
      "LD_LIBRARY_PATH=", "LD_PRELOAD=", "QT_PLUGIN_PATH=", "QT_QPA_PLATFORM_PLUGIN_PATH="};
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (std::ranges::none_of(kHostsOwn, [&](const char* name) { return text.starts_with(name); })) {
      variables.push_back(*variable);
    }
  }
  variables.push_back(nullptr);
  return variables;
}

/// The child prints to `output`, or to nowhere if that is negative.
pid_t spawn_child(const std::filesystem::path& program, std::vector<std::string> arguments, int output) {
  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  const std::vector<char*> variables = child_environment();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_adddup2(&files, output >= 0 ? output : STDIN_FILENO, stream);
  }
  short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
#ifdef __APPLE__
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, flags);

  pid_t child = 0;
  const int failure =
      posix_spawn(&child, program.c_str(), &files, &attributes, words.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw file_error(program, "run", std::error_code(failure, std::generic_category()));
  return child;
}

std::array<int, 2> open_pipe(const std::filesystem::path& program) {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  if (pipe(ends.data()) != 0) throw file_error(program, "run", last_error());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#else
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error(program, "run", last_error());
#endif
  return ends;
}

}  // namespace

PipedChild::PipedChild(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  const std::array<int, 2> ends = open_pipe(program);
  try {
    child_ = spawn_child(program, arguments, ends[1]);
  } catch (...) {
    for (const int end : ends) close(end);
    throw;
  }
  close(ends[1]);
  output_ = ends[0];
}

PipedChild::~PipedChild() {
  close(output_);
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  succeeded();
}

bool PipedChild::read_into(std::string& text) const {
  pollfd waiting{.fd = static_cast<int>(output_), .events = POLLIN};
  if (poll(&waiting, 1, 50) <= 0) return true;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(output_, bytes.data(), bytes.size());
  if (count > 0) text.append(bytes.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

bool PipedChild::succeeded() {
  int status = 0;  // stays so if the host reaps children itself
  while (waitpid(child_, &status, 0) < 0 && errno == EINTR) {
  }
  child_ = 0;
  return status == 0;
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
  constexpr int kLevels = 5;  // from lib/vst3/Unbraid.vst3/Contents/x86_64-linux up to the prefix
  std::vector<std::filesystem::path> folders;
  std::filesystem::path above = running_binary().parent_path();
  for (int level = 0; level <= kLevels && above.has_relative_path(); ++level, above = above.parent_path()) {
    // Anyone may put a program in a folder like /tmp.
    std::error_code ignored;
    const auto permissions = std::filesystem::status(above, ignored).permissions();
    if ((permissions & std::filesystem::perms::others_write) != std::filesystem::perms::none) break;
    folders.push_back(above / "bin");
  }
  std::istringstream path(environment("PATH").value_or(""));
  for (std::string folder; std::getline(path, folder, ':');) folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    std::error_code ignored;
    std::filesystem::path program = folder / name;
    if (folder.is_absolute() && is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return std::nullopt;
}

void launch_child(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
  // No thread may wait for these, since a plugin can be unloaded. Each launch reaps those that have ended.
  static std::mutex mutex;
  static std::vector<pid_t> launched;
  const std::lock_guard lock(mutex);
  std::erase_if(launched, [](pid_t child) { return waitpid(child, nullptr, WNOHANG) != 0; });
  launched.push_back(spawn_child(program, arguments, -1));
}

}  // namespace unbraid
