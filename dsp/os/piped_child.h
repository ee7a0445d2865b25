#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What each system supplies for child_process.h.

namespace unbraid {

/// A child and the pipe that it prints to. Destroying it ends a child that was not waited for.
class PipedChild {
 public:
  PipedChild(const std::filesystem::path& program, const std::vector<std::string>& arguments);
  ~PipedChild();
  PipedChild(const PipedChild&) = delete;
  PipedChild& operator=(const PipedChild&) = delete;

  /// Adds what arrives within a moment to `text`. False once there will be no more.
  bool read_into(std::string& text) const;

  /// Waits for its end.
  bool succeeded();

 private:
  // The system's ids or handles.
  std::intptr_t child_ = 0;
  std::intptr_t output_ = 0;
};

}  // namespace unbraid
