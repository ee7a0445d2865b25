#include "dsp/os/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

std::atomic<int> interrupting_signal = 0;

/// Returns when one of `signals` comes, or the program has had its moment to end. macOS has no sigtimedwait.
void wait_for_another(const sigset_t& signals) {
  using namespace std::chrono_literals;
  for (auto left = 900ms; left > 0ms; left -= 10ms) {
    sigset_t pending;
    sigpending(&pending);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      if (sigismember(&signals, number) == 1 && sigismember(&pending, number) == 1) return;
    }
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace

std::vector<std::string> program_arguments(int argc, char** argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

void use_binary_streams() {}

void write_text(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::optional<int> terminal_columns() {
  if (isatty(STDERR_FILENO) == 0 || environment("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool has_display() {
#ifdef __APPLE__
  return true;
#else
  return environment("DISPLAY") || environment("WAYLAND_DISPLAY");
#endif
}

std::stop_token stop_on_interrupt() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaddset(&signals, SIGHUP);  // unless under nohup
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::stop_source stop;
  std::thread([signals, stop]() mutable {
    int number = 0;
    sigwait(&signals, &number);
    interrupting_signal = number;
    stop.request_stop();
    wait_for_another(signals);
    die_if_interrupted();
  }).detach();
  return stop.get_token();
}

void die_if_interrupted() {
  const int number = interrupting_signal;
  if (number == 0) return;
  std::signal(number, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
  std::_Exit(128 + number);  // a container's first process is immune to its own signals
}

}  // namespace unbraid
