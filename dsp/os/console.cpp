#include "dsp/os/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

std::atomic<int> interrupting_signal = 0;

}  // namespace

std::optional<int> terminal_columns() {
  if (isatty(STDERR_FILENO) == 0 || environment("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool has_display() {
  return environment("DISPLAY") || environment("WAYLAND_DISPLAY");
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

  const std::stop_source stop;
  std::thread([signals, stop]() mutable {
    int number = 0;
    sigwait(&signals, &number);
    interrupting_signal = number;
    stop.request_stop();
    constexpr timespec kGrace{.tv_sec = 0, .tv_nsec = 900'000'000};
    sigtimedwait(&signals, nullptr, &kGrace);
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
