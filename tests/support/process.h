#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace unbraid::test {

struct Outcome {
  int exit_code = -1;  // if a signal ended it, minus the signal's number
  std::string out;
  std::string err;
  long peak_kilobytes = 0;
};

/// A program that runs in `folder` with this one's environment. It is killed if it has not been waited for.
class Process {
 public:
  /// `words[0]` is looked for on the PATH. `input` is all of its standard input.
  explicit Process(const std::vector<std::string>& words, const std::filesystem::path& folder = ".",
                   const std::string& input = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// What it has printed so far.
  std::string out() const { return contents_of(streams_ / "out"); }
  void signal(int number) const;
  Outcome wait();

 private:
  TemporaryFolder streams_;
  pid_t id_ = 0;
};

/// Runs a program that must succeed, and returns what it printed.
std::string output_of(const std::vector<std::string>& words);

/// `text` cut at spaces, for writing out a command.
std::vector<std::string> words_of(const std::string& text);
std::vector<std::string> lines_of(const std::string& text);

}  // namespace unbraid::test
