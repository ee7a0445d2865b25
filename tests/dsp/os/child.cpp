// The other process of the tests in this folder. Its first argument says what to do with the rest.

#include <thread>

#include "dsp/os/atomic_file.h"
#include "dsp/os/console.h"
#include "dsp/os/user_folders.h"
#ifdef _WIN32
#include "dsp/os/windows/win32.h"
#endif

namespace {

using namespace unbraid;

void say(const std::string& line) {
  write_text(line + '\n', stdout);
}

int obey(const std::string& command, const std::vector<std::string>& words) {
  if (command == "echo") {
    for (const std::string& word : words) say(word);
    write_text("end", stderr);
  } else if (command == "environment") {
    for (const std::string& name : words) say(environment(name.c_str()).value_or("unset"));
  } else if (command == "write") {
    write_file_atomically(words.at(0), "written");
  } else if (command == "draft") {  // and waits to be killed
    AtomicFile file(words.at(0));
    file.draft().write(0, "half a file");
    say(file.draft().path().string());
    std::this_thread::sleep_for(std::chrono::minutes(10));
#ifdef _WIN32
  } else if (command == "interrupt") {  // it has a console to itself
    const std::stop_token stop = stop_on_interrupt();
    SetConsoleCtrlHandler(nullptr, FALSE);  // a test runner may have passed on its deafness
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    for (int wait = 0; wait < 3000 && !stop.stop_requested(); ++wait) Sleep(10);
    say("stopping");
    die_if_interrupted();
    say("still running");
#endif
  } else {
    return 3;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    use_binary_streams();
    const std::vector<std::string> words = program_arguments(argc, argv);
    return obey(words.at(0), {words.begin() + 1, words.end()});
  } catch (const std::exception&) {
    return 1;
  }
}
