#include "dsp/os/note.h"

namespace unbraid {

std::optional<std::string> read_note(const std::filesystem::path& path) {
  std::error_code missing;
  std::string text = std::filesystem::read_symlink(path, missing);
  return missing ? std::nullopt : std::optional(std::move(text));
}

void write_note(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::filesystem::create_symlink(text, path, ignored);
}

}  // namespace unbraid
