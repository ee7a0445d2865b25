#include "dsp/os/child_process.h"

#include "dsp/base/error.h"
#include "dsp/os/piped_child.h"

namespace unbraid {

bool run_child(const std::filesystem::path& program, const std::vector<std::string>& arguments,
               const std::function<void(std::string_view)>& on_line, const std::stop_token& stop) {
  PipedChild child(program, arguments);
  std::string text;
  while (child.read_into(text)) {
    throw_if_stopped(stop);
    for (std::size_t end = 0; (end = text.find('\n')) != std::string::npos; text.erase(0, end + 1)) {
      on_line(std::string_view(text).substr(0, end));
    }
  }
  if (!text.empty()) on_line(text);
  return child.succeeded();
}

}  // namespace unbraid
